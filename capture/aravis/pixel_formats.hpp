#pragma once

#include <cstdint>
#include <optional>

#include "core/frame_layout.hpp"

namespace camtrig::aravis {

struct PixelFormat {
  int bits;
  Packing packing;
  Mosaic mosaic;
};

/// What a GenICam pixel format code means; nothing if camtrig does not take it.
std::optional<PixelFormat> pixel_format(std::uint32_t code);

constexpr const char* accepted_pixel_formats =
    "Mono and Bayer of 8, 10, 12, 14 and 16 bits, also packed as 10p, 12p, 10Packed or 12Packed";

/// A row must be a multiple of this many pixels for the next one to start on a byte.
constexpr int pixels_per_group(Packing packing) {
  if (packing == Packing::byte || packing == Packing::word) return 1;
  return packing == Packing::lsb10 ? 4 : 2;
}

}  // namespace camtrig::aravis
