#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/frame_layout.hpp"
#include "trigger/cell_grid.hpp"
#include "trigger/tiles.hpp"

namespace camtrig {

/// The bin of a level among `bins` equal bins over 0 to 2^bits.
constexpr std::uint32_t bin_of(std::uint32_t level, std::uint32_t bins, int bits) {
  return level * bins >> bits;
}

enum class MeasureKind : std::uint8_t {
  // Counters.

  /// `bins` sums: the pixels in each bin.
  histogram,
  /// The sums of each cell of `grid()`, row by row.
  cell_sums,

  // One sum for each of `tiles_under(region)`, row by row.

  /// The levels of its pixels less the brightest of them, which drops hot pixels.
  tile_sums,
  /// Its pixels from level `low` to `high`, both included. The range must leave out some level.
  tile_counts,
  /// The level of its brightest pixel.
  tile_peaks,
};

/// One thing to add up over a region of each frame. A stored value above full scale counts as
/// full scale.
struct Measure {
  MeasureKind kind = MeasureKind::histogram;
  Region region;
  std::uint32_t bins = 0;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  int columns = 1;
  int rows = 1;
  int offset = 0;                  ///< Where its sums start among the frame's; set by `make_plan`.
  const Coverage* mask = nullptr;  ///< The back end's copy of a `Mask`, if pixels are ignored.

  constexpr bool is_counters() const { return kind <= MeasureKind::cell_sums; }
  constexpr CellGrid grid() const { return {region, columns, rows}; }

  constexpr int size() const {
    if (kind == MeasureKind::histogram) return static_cast<int>(bins);
    return is_counters() ? grid().first_sum(0, rows) : static_cast<int>(tiles_under(region).area());
  }

  /// Of the frame's tile (x, y) among those under the region.
  constexpr int tile_index(int x, int y) const {
    const Region tiles = tiles_under(region);
    return (y - tiles.y) * tiles.width + x - tiles.x;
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
