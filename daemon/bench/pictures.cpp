#include "daemon/bench/pictures.hpp"

#include <algorithm>
#include <random>

#include "capture/sim/simulator.hpp"

namespace camtrig::bench {

Pictures::Pictures(const FrameLayout& layout, Content content)
    : frames_(std::clamp<std::size_t>((64 << 20) / layout.bytes(), 5, 31),
              std::vector(layout.bytes(), std::byte{1})) {
  if (content == Content::scene) {
    Simulator simulator({.width = layout.width, .height = layout.height, .bits = layout.bits});
    for (auto& frame : frames_) simulator.read(frame);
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
