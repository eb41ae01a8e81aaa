#pragma once

#include <cstdint>

#include "core/region.hpp"

namespace camtrig {

/// A region cut into cells that differ in size by a pixel at most.
struct CellGrid {
  /// A cell's sums. Adding the bytes of a level apart keeps each sum within 32 bits.
  enum Sum : unsigned char { low_bytes, high_bytes, saturated_pixels, sums_per_cell };
  static constexpr int max_cell_pixels = 1 << 24;

  /// Of the levels of a cell with these sums.
  static constexpr double total(const std::uint32_t* sums) {
    return sums[low_bytes] + 256.0 * sums[high_bytes];
  }

  Region region;
  int columns = 1;
  int rows = 1;

  constexpr Region cell(int column, int row) const {
    const int left = region.width * column / columns;
    const int top = region.height * row / rows;
    return {region.x + left, region.y + top, region.width * (column + 1) / columns - left,
            region.height * (row + 1) / rows - top};
  }

  /// The cells that a part of the region touches.
  constexpr Region cells_under(const Region& part) const {
    const auto column_at = [&](int x) { return ((x - region.x + 1) * columns - 1) / region.width; };
    const auto row_at = [&](int y) { return ((y - region.y + 1) * rows - 1) / region.height; };
    const int column = column_at(part.x);
    const int row = row_at(part.y);
    return {column, row, column_at(part.right() - 1) + 1 - column,
            row_at(part.bottom() - 1) + 1 - row};
  }

  constexpr int first_sum(int column, int row) const {
    return (row * columns + column) * sums_per_cell;
  }
};

}  // namespace camtrig
