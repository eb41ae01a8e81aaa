#include "core/frame_layout.hpp"

#include "core/error.hpp"

namespace camtrig {
namespace {

bool holds(Packing packing, int bits) {
  switch (packing) {
    case Packing::byte: return bits == 8;
    case Packing::word: return bits > 8 && bits <= 16;
    case Packing::lsb10:
    case Packing::gige10: return bits == 10;
    default: return bits == 12;
  }
}

}  // namespace

FrameLayout make_layout(std::int64_t width, std::int64_t height, int bits, Packing packing,
                        std::size_t padding) {
  if (width < 1 || height < 1 || width > max_frame_side || height > max_frame_side ||
      width * height > max_frame_pixels)
    throw Error("frames of {}x{} are not supported: a side is 1 to {} pixels, a frame at most {}",
                width, height, max_frame_side, max_frame_pixels);
  if (!holds(packing, bits))
    throw Error("{} bits a pixel are not supported: use 8 to 16, or 10 or 12 if packed", bits);
  return {.width = static_cast<int>(width),
          .height = static_cast<int>(height),
          .bits = bits,
          .packing = packing,
          .stride = packed_bytes(packing, width) + padding};
}

FrameLayout make_layout(std::int64_t width, std::int64_t height, int bits) {
  return make_layout(width, height, bits, bits > 8 ? Packing::word : Packing::byte);
}

}  // namespace camtrig
