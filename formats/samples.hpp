#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/frame_layout.hpp"

namespace camtrig {

constexpr std::size_t pixel_count(const FrameLayout& layout) {
  return static_cast<std::size_t>(layout.width) * layout.height;
}

/// Takes up memory only as it is filled, so a size that a damaged file claims costs nothing.
inline auto uninitialised_bytes(std::size_t count) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would zero them
  return std::make_unique_for_overwrite<std::byte[]>(count);
}

/// BT.601 luma, rounded, of samples of up to 16 bits. Grey stays as it is.
constexpr std::uint32_t luma(std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
}

/// A pixel's samples, in order. The x is unused.
enum class Colours : std::uint8_t { grey, rgb, bgr, bgrx };

constexpr int channels_of(Colours colours) {
  if (colours == Colours::grey) return 1;
  return colours == Colours::bgrx ? 4 : 3;
}

/// Turns `count` pixels of interleaved colours into luma. A sample is a byte or a word, as
/// `packing` says.
void rgb_to_luma(const std::byte* rgb, Packing packing, std::size_t count, std::byte* grey,
                 Colours colours = Colours::rgb);

/// Spreads `count` samples of 1 to 16 `bits`, packed from each byte's high bit down, into words.
/// With 16 it swaps bytes, and may do so in place.
void unpack_high_first(const std::byte* packed, int bits, std::size_t count, std::byte* words);

/// Spreads the first `count` pixels of a row into words.
void unpack_row(const std::byte* row, Packing packing, int count, std::byte* words);

/// Whether any of `count` words needs more than `bits`.
bool exceeds_depth(const std::byte* words, std::size_t count, int bits);

/// Drops the lowest `bits` of `count` words.
void shift_down(std::byte* words, std::size_t count, int bits);

/// Swaps top and bottom.
void flip_rows(std::byte* pixels, const FrameLayout& layout);

/// Swaps left and right, in a frame of bytes or words.
void mirror_rows(std::byte* pixels, const FrameLayout& layout);

}  // namespace camtrig
