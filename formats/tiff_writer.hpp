#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/file.hpp"
#include "formats/direct_stream.hpp"

namespace camtrig {

/// What all pages of a file share.
struct TiffShape {
  std::int64_t width = 0;
  std::int64_t height = 0;
  int sample_bits = 8;  ///< 8 or 16, unsigned; or 32, floating point.
  std::optional<double> pixel_micrometres;

  std::uint64_t page_bytes() const { return width * height * sample_bits / 8; }
};

/// Writes uncompressed grey pages as ImageJ needs them and libtiff cannot: one directory, all the
/// pixels back to back, then the other directories. Every failure is an Error.
class TiffWriter {
 public:
  /// The most that a plain TIFF can hold.
  static constexpr std::uint64_t plain_bytes = UINT32_MAX;

  /// Creates `path`, which must not exist. It is a BigTIFF only if one page exceeds `most_bytes`.
  TiffWriter(const std::filesystem::path& path, const TiffShape& shape,
             std::uint64_t most_bytes = plain_bytes);

  /// Those that are full.
  std::int64_t pages() const { return written_ / shape_.page_bytes(); }
  /// Whether the file stays within `most_bytes` with one more page.
  bool has_room() const;
  /// The next rows, from the top down: a page or a part of one. A later call may report its
  /// failure.
  void append(std::span<const std::byte> pixels);
  /// `description`, if any, is 8 to 500 letters and goes on the first page.
  void finish(std::string_view description = "");

 private:
  std::string directory(std::int64_t page, std::uint64_t next, std::string_view description) const;

  File file_;
  WriteBuffers buffers_;
  DirectStream stream_;
  TiffShape shape_;
  std::uint64_t most_bytes_;
  std::uint64_t written_ = 0;  ///< Bytes of pixels.
  bool is_big_;
};

/// Saves `values`, rows of `width` from the top down, as one float32 page.
void write_float_tiff(const std::filesystem::path& path, std::span<const float> values,
                      std::int64_t width, std::optional<double> pixel_micrometres);

}  // namespace camtrig
