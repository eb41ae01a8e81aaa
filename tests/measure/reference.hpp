#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/support/checks.hpp"
#include "trigger/plan.hpp"

namespace camtrig::test {

/// A pixel's level, decoded from the formats' definitions and not by the product's loader.
inline std::uint32_t reference_level(const FrameLayout& layout, const std::byte* frame, int x,
                                     int y) {
  const auto byte = [&](int i) {
    return std::to_integer<std::uint32_t>(frame[y * layout.stride + i]);
  };
  const int pair = x / 2 * 3;
  switch (layout.packing) {
    case Packing::byte: return byte(x);
    case Packing::word: return std::min(byte(2 * x) + 256 * byte(2 * x + 1), layout.full_scale());
    case Packing::gige10:
      return x % 2 == 0 ? byte(pair) << 2 | (byte(pair + 1) & 3)
                        : byte(pair + 2) << 2 | (byte(pair + 1) >> 4 & 3);
    case Packing::gige12:
      return x % 2 == 0 ? byte(pair) << 4 | (byte(pair + 1) & 15)
                        : byte(pair + 2) << 4 | byte(pair + 1) >> 4;
    case Packing::lsb10:
    case Packing::lsb12: break;
  }
  std::uint32_t level = 0;
  for (int bit = 0; bit < layout.bits; ++bit) {
    const int in_row = x * layout.bits + bit;
    level |= (byte(in_row / 8) >> in_row % 8 & 1) << bit;
  }
  return level;
}

/// What carrying out `plan` on a frame must yield, worked out pixel by pixel.
inline std::vector<std::uint32_t> reference_sums(const Plan& plan, const std::byte* frame) {
  std::vector<std::uint32_t> sums(plan.size);
  std::vector<std::uint32_t> brightest(plan.size);
  for (const Measure& measure : plan.measures()) {
    const Region& region = measure.region;
    const int tiles_across = (region.right() - 1) / tile_side - region.x / tile_side + 1;
    for (int y = region.y; y < region.bottom(); ++y) {
      for (int x = region.x; x < region.right(); ++x) {
        const std::uint32_t level = reference_level(plan.layout, frame, x, y);
        switch (measure.kind) {
          case MeasureKind::histogram:
            ++sums[measure.offset +
                   std::uint64_t{level} * measure.bins / (plan.layout.full_scale() + 1)];
            break;
          case MeasureKind::level_count:
            if (measure.low <= level && level <= measure.high) ++sums[measure.offset];
            break;
          case MeasureKind::tile_sums: {
            const int tile = measure.offset +
                             (y / tile_side - region.y / tile_side) * tiles_across +
                             (x / tile_side - region.x / tile_side);
            sums[tile] += level;
            brightest[tile] = std::max(brightest[tile], level);
          }
        }
      }
    }
  }
  for (int i = 0; i < plan.size; ++i) sums[i] -= brightest[i];
  return sums;
}

/// Inside a property: any size up to `max_side`, depth, packing and row padding.
inline FrameLayout pick_layout(int max_side) {
  using enum Packing;
  const Packing packing = *rc::gen::element(byte, byte, word, word, lsb10, lsb12, gige10, gige12);
  int bits = packing == lsb10 || packing == gige10 ? 10 : 12;
  if (packing == byte) bits = 8;
  if (packing == word) bits = pick(9, 16);
  const int width = pick(1, max_side);
  const int height = pick(1, max_side);
  const int padding = pick(0, 1) == 0 ? 0 : pick(1, 70);
  return make_layout(width, height, bits, packing, padding);
}

/// Inside a property: the whole frame, a few pixels of it, or any other part.
inline Region pick_region(const FrameLayout& layout) {
  const int shape = pick(0, 3);
  if (shape == 0) return layout.whole();
  const int max_side = shape == 1 ? 3 : max_frame_side;
  const int x = pick(0, layout.width - 1);
  const int y = pick(0, layout.height - 1);
  return {x, y, pick(1, std::min(max_side, layout.width - x)),
          pick(1, std::min(max_side, layout.height - y))};
}

}  // namespace camtrig::test
