#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "core/frame_layout.hpp"

namespace camtrig {

inline constexpr std::array<std::string_view, 5> mosaic_names{"none", "rggb", "bggr", "grbg",
                                                              "gbrg"};

constexpr std::string_view name_of(Mosaic mosaic) {
  return mosaic_names.at(static_cast<std::size_t>(mosaic));
}

constexpr Mosaic mosaic_named(std::string_view name) {
  const auto* found = std::ranges::find(mosaic_names, name);
  return found == mosaic_names.end() ? Mosaic::none
                                     : static_cast<Mosaic>(found - mosaic_names.begin());
}

/// The pattern as seen from pixel (`x`, `y`).
inline Mosaic mosaic_from(Mosaic mosaic, int x, int y) {
  std::string cell(4, ' ');
  for (int i = 0; i < 4; ++i) cell[i] = name_of(mosaic)[i ^ (x % 2) ^ (y % 2 * 2)];
  return mosaic_named(cell);
}

}  // namespace camtrig
