#include "daemon/bench/pictures.hpp"

#include <algorithm>
#include <random>

#include "capture/sim/simulator.hpp"

namespace camtrig::bench {

namespace {

/// Each row's pixels follow one another, low bits first.
void pack(std::span<const std::uint16_t> levels, const FrameLayout& layout,
          std::span<std::byte> frame) {
  auto level = levels.begin();
  for (int y = 0; y < layout.height; ++y) {
    std::uint32_t pending = 0;
    int x = 0;
    int bits = 0;
    for (std::byte& byte : frame.subspan(y * layout.stride, layout.stride)) {
      if (bits < 8 && x++ < layout.width) {
        pending |= std::uint32_t{*level++} << bits;
        bits += layout.bits;
      }
      byte = static_cast<std::byte>(pending);
      pending >>= 8;
      bits -= 8;
    }
  }
}

}  // namespace

Pictures::Pictures(const FrameLayout& layout, Content content)
    : frames_(std::clamp<std::size_t>((64 << 20) / layout.bytes(), 5, 31),
              std::vector(layout.bytes(), std::byte{1})) {
  if (content == Content::scene) {
    Simulator simulator({.width = layout.width, .height = layout.height, .bits = layout.bits});
    const bool is_packed = layout.packing != simulator.info().layout.packing;
    std::vector<std::uint16_t> levels(is_packed ? layout.whole().area() : 0);
    for (auto& frame : frames_) {
      simulator.read(is_packed ? std::as_writable_bytes(std::span(levels)) : std::span(frame));
      if (is_packed) pack(levels, layout, frame);
    }
  } else if (content == Content::noise) {
    std::minstd_rand random;
    for (auto& frame : frames_) {
      for (std::size_t i = 0; i < frame.size(); ++i) {
        const bool high_byte = layout.packing == Packing::word && i % 2 == 1;
        frame[i] =
            static_cast<std::byte>(random() >> 8 & (high_byte ? layout.full_scale() >> 8 : 0xFF));
      }
    }
  }
}

void Pictures::copy_to(std::byte* pixels, std::size_t index) const {
  std::ranges::copy(frames_[index % frames_.size()], pixels);
}

}  // namespace camtrig::bench
