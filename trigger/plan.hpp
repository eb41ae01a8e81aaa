#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/frame_layout.hpp"

namespace camtrig {

/// Tiles are squares of this many pixels on a grid that starts at the frame's top left corner.
constexpr int tile_side = 8;

/// The tiles that a region touches, in tile units.
constexpr Region tiles_under(const Region& region) {
  const int x = region.x / tile_side;
  const int y = region.y / tile_side;
  return {x, y, (region.right() + tile_side - 1) / tile_side - x,
          (region.bottom() + tile_side - 1) / tile_side - y};
}

/// The bin of a level among `bins` equal bins over 0 to 2^bits.
constexpr std::uint32_t bin_of(std::uint32_t level, std::uint32_t bins, int bits) {
  return level * bins >> bits;
}

enum class MeasureKind : std::uint8_t {
  /// `bins` sums: the pixels in each bin.
  histogram,
  /// One sum: the pixels from level `low` to `high`, both included.
  level_count,
  /// A sum for each of `tiles_under(region)`, row by row: the levels of the tile's pixels inside
  /// the region, less the brightest of them, which drops hot pixels.
  tile_sums,
};

/// One thing to add up over a region of each frame. A stored value above full scale counts as
/// full scale.
struct Measure {
  MeasureKind kind = MeasureKind::histogram;
  Region region;
  std::uint32_t bins = 0;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  int offset = 0;  ///< Where its sums start among the frame's; set by `make_plan`.

  constexpr int size() const {
    if (kind == MeasureKind::tile_sums) return static_cast<int>(tiles_under(region).area());
    return kind == MeasureKind::histogram ? static_cast<int>(bins) : 1;
  }
  constexpr bool operator==(const Measure&) const = default;
};

constexpr int max_measures = 32;

/// All that one pass over a frame's pixels yields: an array of `size` 32-bit sums.
struct Plan {
  FrameLayout layout;
  Region bounds;  ///< No measure looks outside it.
  /// The first `counters` sums are counts, which must be zero before the pass adds to them. It
  /// overwrites the others.
  int counters = 0;
  int size = 0;
  int measure_count = 0;
  std::array<Measure, max_measures> table{};

  constexpr std::span<const Measure> measures() const {
    return {table.data(), static_cast<std::size_t>(measure_count)};
  }
};

/// Keeps the measures' order. Their regions must lie inside the frame.
Plan make_plan(const FrameLayout& layout, std::span<const Measure> measures);

}  // namespace camtrig
