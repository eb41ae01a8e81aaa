#include "formats/raw_frames.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace camtrig {
namespace {

/// Stays in the second-level cache between being read and being converted.
constexpr std::size_t band_bytes = std::size_t{256} << 10;
/// The kernel scatters shorter rows more slowly than we swap them.
constexpr std::size_t least_scattered_row = 512;

}  // namespace

std::uint64_t RawFormat::stored_bytes(std::int64_t rows) const {
  const std::uint64_t bits = packed_bits != 0 ? packed_bits : 8 * packed_bytes(layout.packing, 1);
  return (rows * layout.width * channels_of(colours) * bits + 7) / 8 + rows * row_padding;
}

bool RawFrames::read(const File& file, std::uint64_t offset, std::byte* pixels) {
  const FrameLayout& layout = format_.layout;
  const bool is_plain =
      format_.packed_bits == 0 && format_.colours == Colours::grey && format_.row_padding == 0;
  const bool is_scattered = is_plain && format_.flipped && layout.stride >= least_scattered_row &&
                            read_bottom_up(file, offset, pixels);
  if (!is_scattered) {
    const bool is_whole = is_plain
                              ? file.read_at(offset, {pixels, layout.bytes()}) == layout.bytes()
                              : read_in_bands(file, offset, pixels);
    if (!is_whole) return false;
    if (format_.flipped) flip_rows(pixels, layout);
  }
  if (format_.mirrored) mirror_rows(pixels, layout);
  if (format_.spare_low_bits > 0) shift_down(pixels, pixel_count(layout), format_.spare_low_bits);
  return true;
}

/// False at any short or failed read, whose cause the ordinary read then finds.
bool RawFrames::read_bottom_up(const File& file, std::uint64_t offset, std::byte* pixels) {
  const FrameLayout& layout = format_.layout;
  rows_.resize(layout.height);
  for (int y = 0; y < layout.height; ++y)
    rows_[layout.height - 1 - y] = {pixels + y * layout.stride, layout.stride};
  for (int first = 0; first < layout.height; first += IOV_MAX) {
    const int rows = std::min(IOV_MAX, layout.height - first);
    if (preadv(file.descriptor(), &rows_[first], rows,
               static_cast<off_t>(offset + first * layout.stride)) !=
        static_cast<ssize_t>(rows * layout.stride))
      return false;
  }
  return true;
}

bool RawFrames::read_in_bands(const File& file, std::uint64_t offset, std::byte* pixels) {
  const FrameLayout& layout = format_.layout;
  // Eight rows fill whole bytes, however they are packed.
  const int band_rows = 8 * static_cast<int>(band_bytes / format_.stored_bytes(8) + 1);
  band_.resize(format_.stored_bytes(std::min(band_rows, layout.height)));
  for (int top = 0; top < layout.height; top += band_rows) {
    const int rows = std::min(band_rows, layout.height - top);
    const auto band = std::span(band_).first(format_.stored_bytes(rows));
    if (file.read_at(offset + format_.stored_bytes(top), band) < band.size()) return false;
    const int rows_a_run = format_.row_padding == 0 ? rows : 1;
    for (int y = 0; y < rows; y += rows_a_run)
      convert(&band[format_.stored_bytes(y)], static_cast<std::size_t>(rows_a_run) * layout.width,
              pixels + (top + y) * layout.stride);
  }
  return true;
}

void RawFrames::convert(const std::byte* stored, std::size_t count, std::byte* pixels) {
  const Packing packing = format_.layout.packing;
  if (format_.colours == Colours::grey) {
    if (format_.packed_bits != 0)
      return unpack_high_first(stored, format_.packed_bits, count, pixels);
    std::memcpy(pixels, stored, packed_bytes(packing, count));
    return;
  }
  if (format_.packed_bits != 0) {
    const std::size_t samples = count * channels_of(format_.colours);
    unpacked_.resize(packed_bytes(packing, samples));
    unpack_high_first(stored, format_.packed_bits, samples, unpacked_.data());
    stored = unpacked_.data();
  }
  rgb_to_luma(stored, packing, count, pixels, format_.colours);
}

}  // namespace camtrig
