#include "formats/raw_frames.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace camtrig {
namespace {

/// Enough for what lies between two frames.
constexpr std::size_t annotation_bytes = 64;
/// The kernel scatters shorter rows more slowly than we copy them.
constexpr std::size_t least_scattered_row = 512;

}  // namespace

std::uint64_t RawFormat::stored_bytes(std::int64_t rows) const {
  const std::uint64_t bits = packed_bits != 0 ? packed_bits : 8 * packed_bytes(layout.packing, 1);
  return (rows * layout.width * channels_of(colours) * bits + 7) / 8 + rows * row_padding;
}

RawFrames::RawFrames(const File& file, const RawFormat& format)
    : file_(file),
      format_(format),
      is_small_(format.stored_bytes() <= small_frame_bytes),
      window_(file, is_small_ ? std::min(cached_bytes, file.size()) : annotation_bytes) {}

bool RawFrames::read(std::uint64_t offset, std::byte* pixels) {
  if (!read_directly(offset, pixels) && !read_in_bands(offset, pixels)) return false;
  const FrameLayout& layout = format_.layout;
  if (format_.mirrored) mirror_rows(pixels, layout);
  if (format_.spare_low_bits > 0) shift_down(pixels, pixel_count(layout), format_.spare_low_bits);
  return true;
}

/// Has the kernel put the rows in place. False if that cannot be done or would be slower, and at a
/// short or failed read, whose cause the other way then finds.
bool RawFrames::read_directly(std::uint64_t offset, std::byte* pixels) {
  const FrameLayout& layout = format_.layout;
  if (is_small_ || format_.packed_bits != 0 || format_.stored_bytes() != layout.bytes())
    return false;
  if (!format_.flipped) return file_.read_at(offset, {pixels, layout.bytes()}) == layout.bytes();
  if (layout.stride < least_scattered_row) return false;
  rows_.resize(layout.height);
  for (int y = 0; y < layout.height; ++y)
    rows_[layout.height - 1 - y] = {pixels + y * layout.stride, layout.stride};
  for (int first = 0; first < layout.height; first += IOV_MAX) {
    const int rows = std::min(IOV_MAX, layout.height - first);
    if (preadv(file_.descriptor(), &rows_[first], rows,
               static_cast<off_t>(offset + first * layout.stride)) !=
        static_cast<ssize_t>(rows * layout.stride))
      return false;
  }
  return true;
}

bool RawFrames::read_in_bands(std::uint64_t offset, std::byte* pixels) {
  const FrameLayout& layout = format_.layout;
  // Eight rows fill whole bytes, however they are packed. One may not, and cannot be placed alone.
  const int band_rows = 8 * static_cast<int>(cached_bytes / format_.stored_bytes(8) + 1);
  const std::size_t row_bytes = format_.stored_bytes(1);
  const bool by_rows =
      format_.row_padding > 0 || (format_.flipped && 8 * row_bytes == format_.stored_bytes(8));
  for (int top = 0; top < layout.height; top += band_rows) {
    const int rows = std::min(band_rows, layout.height - top);
    const auto band = window_.view(offset + format_.stored_bytes(top), format_.stored_bytes(rows));
    if (band.size() < format_.stored_bytes(rows)) return false;
    if (!by_rows) {
      convert(band.data(), static_cast<std::size_t>(rows) * layout.width,
              pixels + top * layout.stride);
      continue;
    }
    for (int y = top; y < top + rows; ++y)
      convert(&band[(y - top) * row_bytes], layout.width,
              pixels + (format_.flipped ? layout.height - 1 - y : y) * layout.stride);
  }
  if (format_.flipped && !by_rows) flip_rows(pixels, layout);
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
