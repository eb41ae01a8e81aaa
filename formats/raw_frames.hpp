#pragma once

#include <sys/uio.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/file.hpp"
#include "core/frame.hpp"
#include "formats/file_window.hpp"
#include "formats/samples.hpp"

namespace camtrig {

/// How an uncompressed frame lies in a file.
struct RawFormat {
  FrameLayout layout;  ///< Of the frame once it is upright, grey and unpacked.
  /// If not 0, samples take so many bits, the highest first; 16 is big-endian. Otherwise they are
  /// the layout's bytes or words.
  int packed_bits = 0;
  int spare_low_bits = 0;  ///< Below each word's value.
  Colours colours = Colours::grey;
  std::size_t row_padding = 0;  ///< Bytes.
  bool flipped = false;         ///< Whether the bottom row comes first.
  bool mirrored = false;        ///< Whether the right column does.

  /// That the first `rows` take in the file.
  std::uint64_t stored_bytes(std::int64_t rows) const;
  std::uint64_t stored_bytes() const { return stored_bytes(layout.height); }
};

/// Reads a file's frames, passing over their pixels as few times as it can.
class RawFrames {
 public:
  RawFrames(const File& file, const RawFormat& format);

  /// False if the file ends first.
  bool read(std::uint64_t offset, std::byte* pixels);
  /// For what lies between the frames, which comes with them if they are small.
  FileWindow& window() { return window_; }

 private:
  bool read_directly(std::uint64_t offset, std::byte* pixels);
  bool read_in_bands(std::uint64_t offset, std::byte* pixels);
  void convert(const std::byte* stored, std::size_t count, std::byte* pixels);

  const File& file_;
  RawFormat format_;
  bool is_small_;
  FileWindow window_;
  std::vector<iovec> rows_;
  std::vector<std::byte> unpacked_;
};

/// `FrameReader::skip_towards` for a clip without gaps, of which `whole` frames are there.
inline std::int64_t skip_evenly(FrameNumber& next, FrameNumber number, std::int64_t whole) {
  const std::int64_t skipped = std::max<std::int64_t>(std::min(number, whole - 1) - next, 0);
  next += skipped;
  return skipped;
}

}  // namespace camtrig
