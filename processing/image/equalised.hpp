#pragma once

#include <cmath>

#include "core/host_device.hpp"

namespace camtrig::image {

/// OpenCV's rule for 8 bits, at any depth. Of a frame's `pixels`, `up_to` are at `level` or below,
/// and `darkest` at its lowest level.
CAMTRIG_HOST_DEVICE int equalised(int level, int up_to, int darkest, int pixels, int full_scale) {
  if (darkest == pixels) return level;
  const float scale = static_cast<float>(full_scale) / static_cast<float>(pixels - darkest);
  return up_to < darkest ? 0 : static_cast<int>(rintf(static_cast<float>(up_to - darkest) * scale));
}

}  // namespace camtrig::image
