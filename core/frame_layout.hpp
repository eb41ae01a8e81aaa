#pragma once

#include <cstddef>
#include <cstdint>

#include "core/region.hpp"

namespace camtrig {

/// How a row's pixels lie in memory.
enum class Packing : std::uint8_t {
  byte,    ///< 8 bits
  word,    ///< 9 to 16 bits in the low end of a little-endian word
  lsb10,   ///< GenICam Mono10p
  lsb12,   ///< GenICam Mono12p
  gige10,  ///< GigE Vision Mono10Packed
  gige12,  ///< GigE Vision Mono12Packed
};

/// The colours of the top left 2x2 pixels of a Bayer sensor, in reading order.
enum class Mosaic : std::uint8_t { none, rggb, bggr, grbg, gbrg };

constexpr int max_frame_side = 32768;
constexpr std::int64_t max_frame_pixels = std::int64_t{1} << 28;

/// Bytes that hold a row's first `pixels` pixels.
constexpr std::size_t packed_bytes(Packing packing, std::size_t pixels) {
  switch (packing) {
    case Packing::byte: return pixels;
    case Packing::word: return 2 * pixels;
    case Packing::lsb10: return (10 * pixels + 7) / 8;
    default: return (12 * pixels + 7) / 8;
  }
}

/// The shape of a frame in memory. The top row comes first, and every row starts on a byte.
struct FrameLayout {
  int width = 0;
  int height = 0;
  int bits = 8;
  Packing packing = Packing::byte;
  Mosaic mosaic = Mosaic::none;
  std::size_t stride = 0;   ///< Bytes from one row to the next, padding included.
  std::size_t trailer = 0;  ///< Bytes that a camera may write after the last row.

  constexpr std::size_t bytes() const { return stride * height; }
  constexpr std::uint32_t full_scale() const { return (1U << bits) - 1; }
  constexpr Region whole() const { return {0, 0, width, height}; }
  constexpr bool operator==(const FrameLayout&) const = default;
};

/// A checked layout, with `padding` bytes after each row. Throws Error past the limits above.
FrameLayout make_layout(std::int64_t width, std::int64_t height, int bits, Packing packing,
                        std::size_t padding = 0);

/// The same, with each pixel in a byte or a word as its depth needs.
FrameLayout make_layout(std::int64_t width, std::int64_t height, int bits);

}  // namespace camtrig
