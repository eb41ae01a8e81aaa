#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/host_device.hpp"
#include "core/region.hpp"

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

/// A region's pixels in some of the tiles under it, which count from its own first tile.
constexpr Region pixels_in_tiles(const Region& region, const Region& tiles) {
  const Region all = tiles_under(region);
  return intersection(region, {(all.x + tiles.x) * tile_side, (all.y + tiles.y) * tile_side,
                               tiles.width * tile_side, tiles.height * tile_side});
}

/// A bit for each pixel of a tile, in reading order.
using Coverage = std::uint64_t;
constexpr Coverage whole_tile = ~Coverage{0};

CAMTRIG_HOST_DEVICE int pixels_in_coverage(Coverage coverage) {
#ifdef __CUDA_ARCH__
  return __popcll(coverage);  // On a GPU, std::popcount compiles but does not count.
#else
  return std::popcount(coverage);
#endif
}

/// The pixels of the frame's tile (x, y) that lie in a region.
constexpr Coverage coverage_of(const Region& region, int x, int y) {
  const Region inside = intersection(region, {x * tile_side, y * tile_side, tile_side, tile_side});
  if (inside.empty()) return 0;
  constexpr Coverage first_column = 0x0101010101010101;
  const Coverage row = (0xFFU >> (tile_side - inside.width)) << inside.x % tile_side;
  const Coverage rows = first_column >> tile_side * (tile_side - inside.height)
                                            << tile_side * (inside.y % tile_side);
  return row * rows;
}

/// A region less the parts to ignore: the coverage of each tile under it, row by row. Empty if
/// nothing in the region is ignored.
using Mask = std::vector<Coverage>;
Mask make_mask(const Region& region, std::span<const Region> ignored);

/// How many pixels of `part`, which lies in the region, the mask leaves.
std::int64_t unmasked_pixels(const Region& region, const Mask& mask, const Region& part);

}  // namespace camtrig
