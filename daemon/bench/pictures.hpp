#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/frame_layout.hpp"

namespace camtrig::bench {

enum class Content : std::uint8_t { flat, noise, scene };

inline constexpr std::array content_names{"flat", "noise", "scene"};

/// A few frames of one kind, to fill a ring with. A scene is still, with fresh noise in each.
class Pictures {
 public:
  Pictures(const FrameLayout& layout, Content content);

  void copy_to(std::byte* pixels, std::size_t index) const;

 private:
  std::vector<std::vector<std::byte>> frames_;
};

}  // namespace camtrig::bench
