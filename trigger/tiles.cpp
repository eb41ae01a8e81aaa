#include "trigger/tiles.hpp"

#include <algorithm>
#include <bit>

namespace camtrig {
namespace {

/// Calls `body(index, x, y)` for each tile that `part` touches, with its index among the region's.
template <class Body>
void for_each_tile(const Region& region, const Region& part, Body body) {
  if (part.empty()) return;
  const Region all = tiles_under(region);
  const Region some = tiles_under(part);
  for (int y = some.y; y < some.bottom(); ++y)
    for (int x = some.x; x < some.right(); ++x) body((y - all.y) * all.width + x - all.x, x, y);
}

}  // namespace

Mask make_mask(const Region& region, std::span<const Region> ignored) {
  if (std::ranges::all_of(ignored,
                          [&](const Region& part) { return intersection(region, part).empty(); }))
    return {};
  Mask mask(tiles_under(region).area());
  for_each_tile(region, region,
                [&](int tile, int x, int y) { mask[tile] = coverage_of(region, x, y); });
  for (const Region& part : ignored)
    for_each_tile(region, intersection(region, part),
                  [&](int tile, int x, int y) { mask[tile] &= ~coverage_of(part, x, y); });
  return mask;
}

std::int64_t unmasked_pixels(const Region& region, const Mask& mask, const Region& part) {
  if (mask.empty()) return part.area();
  std::int64_t pixels = 0;
  for_each_tile(region, part, [&](int tile, int x, int y) {
    pixels += pixels_in_coverage(mask[tile] & coverage_of(part, x, y));
  });
  return pixels;
}

}  // namespace camtrig
