#pragma once

#include <algorithm>
#include <sstream>
#include <string>

#include "core/error.hpp"
#include "core/frame_layout.hpp"

namespace camtrig::cli {

/// From --size and --bits.
inline FrameLayout layout_for(const std::string& size, int bits, int most_side) {
  constexpr int least_side = 8;
  std::istringstream text(size);
  int width = 0;
  int height = 0;
  char by = 0;
  text >> width >> by >> height;
  if (!text || !text.eof() || std::tolower(by) != 'x' || std::min(width, height) < least_side ||
      std::max(width, height) > most_side)
    throw UsageError("--size {}: write WIDTHxHEIGHT, such as 1280x1024, each from {} to {}", size,
                     least_side, most_side);
  return make_layout(width, height, bits);
}

}  // namespace camtrig::cli
