#pragma once

#include <algorithm>
#include <vector>

#include "core/region.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// Tiles of one size, spread evenly over a field and counted in reading order.
struct Tiling {
  Region field;
  Size tile;
  int overlap = 0;  ///< The least that neighbours share.

  constexpr int columns() const { return count_along(field.width, tile.width); }
  constexpr int rows() const { return count_along(field.height, tile.height); }
  constexpr int count() const { return columns() * rows(); }
  constexpr int middle_index() const { return rows() / 2 * columns() + columns() / 2; }
  constexpr bool operator==(const Tiling&) const = default;

  constexpr Region operator[](int index) const {
    return {field.x + start_along(field.width - tile.width, index % columns(), columns()),
            field.y + start_along(field.height - tile.height, index / columns(), rows()),
            tile.width, tile.height};
  }

  /// A tile's worth at the very middle, and the corner tiles: where the search looks.
  std::vector<Region> probes() const {
    std::vector<Region> regions{{field.x + (field.width - tile.width) / 2,
                                 field.y + (field.height - tile.height) / 2, tile.width,
                                 tile.height}};
    for (const int corner : {0, columns() - 1, count() - columns(), count() - 1})
      if (std::ranges::count(regions, (*this)[corner]) == 0) regions.push_back((*this)[corner]);
    return regions;
  }

 private:
  constexpr int count_along(int length, int side) const {
    return length == side ? 1 : 2 + (length - side - 1) / (side - overlap);
  }

  static constexpr int start_along(int room, int index, int count) {
    return count == 1 ? 0 : room * index / (count - 1);
  }
};

}  // namespace camtrig::fpm
