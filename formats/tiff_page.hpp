#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/frame_layout.hpp"
#include "formats/tiff_file.hpp"

namespace camtrig {

/// The image in a TIFF file's current directory.
class TiffPage {
 public:
  /// Throws Error if it is of a kind that we do not read.
  explicit TiffPage(TiffFile& file);

  /// Of the upright, grey frame.
  const FrameLayout& layout() const { return layout_; }

  /// `name` is for errors: "page 3".
  void read(std::byte* pixels, std::string_view name);

 private:
  void expect_readable() const;
  void find_levels();
  void read_plain_strips(std::byte* pixels, std::string_view name);
  void read_chunks(std::byte* pixels, std::string_view name);
  void convert_row(const std::byte* row, std::size_t plane_bytes, int count, std::byte* grey);

  TiffFile& file_;
  int bits_;
  int channels_;
  int photometric_;
  int orientation_;
  bool is_tiled_;
  bool is_planar_;
  FrameLayout stored_;  ///< Grey, but not yet upright.
  FrameLayout layout_;
  /// The grey level of each sample value, or empty if they are equal.
  std::vector<std::uint16_t> levels_;
  std::vector<std::uint16_t> samples_;
};

}  // namespace camtrig
