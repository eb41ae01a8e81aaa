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

/// Which of `pieces` nearly equal stretches of `length` holds `position`.
inline int stretch_of(int position, int length, int pieces) {
  int piece = 0;
  while (position >= length * (piece + 1) / pieces) ++piece;
  return piece;
}

/// What a measure must yield, worked out pixel by pixel.
inline std::vector<std::uint32_t> reference_sums(const FrameLayout& layout, const Measure& measure,
                                                 const std::vector<Region>& ignored,
                                                 const std::byte* frame) {
  const Region& region = measure.region;
  const int tiles_across = (region.right() - 1) / tile_side - region.x / tile_side + 1;
  std::vector<std::uint32_t> sums(measure.size());
  std::vector<std::uint32_t> brightest(measure.size());
  const auto add = [&](int x, int y, std::uint32_t level) {
    const int tile = (y / tile_side - region.y / tile_side) * tiles_across +
                     (x / tile_side - region.x / tile_side);
    switch (measure.kind) {
      case MeasureKind::histogram:
        ++sums[std::uint64_t{level} * measure.bins / (layout.full_scale() + 1)];
        break;
      case MeasureKind::cell_sums: {
        const int cell = stretch_of(y - region.y, region.height, measure.rows) * measure.columns +
                         stretch_of(x - region.x, region.width, measure.columns);
        sums[3 * cell] += level % 256;
        sums[3 * cell + 1] += level / 256;
        sums[3 * cell + 2] += level == layout.full_scale();
        break;
      }
      case MeasureKind::tile_counts:
        sums[tile] += measure.low <= level && level <= measure.high;
        break;
      case MeasureKind::tile_peaks: sums[tile] = std::max(sums[tile], level); break;
      case MeasureKind::tile_sums:
        sums[tile] += level;
        brightest[tile] = std::max(brightest[tile], level);
    }
  };
  for (int y = region.y; y < region.bottom(); ++y) {
    for (int x = region.x; x < region.right(); ++x) {
      const auto hides = [&](const Region& part) {
        return x >= part.x && x < part.right() && y >= part.y && y < part.bottom();
      };
      if (std::ranges::none_of(ignored, hides)) add(x, y, reference_level(layout, frame, x, y));
    }
  }
  for (int i = 0; i < measure.size(); ++i) sums[i] -= brightest[i];
  return sums;
}

/// The same for a plan, all of whose measures ignore the same parts.
inline std::vector<std::uint32_t> reference_sums(const Plan& plan, const std::byte* frame,
                                                 const std::vector<Region>& ignored = {}) {
  std::vector<std::uint32_t> sums(plan.size);
  for (const Measure& measure : plan.measures())
    std::ranges::copy(reference_sums(plan.layout, measure, ignored, frame),
                      sums.begin() + measure.offset);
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

/// Inside a property: parts to ignore, often none.
inline std::vector<Region> pick_ignored(const FrameLayout& layout) {
  std::vector<Region> parts(std::max(pick(-2, 3), 0));
  std::ranges::generate(parts, [&] { return pick_region(layout); });
  std::erase(parts, layout.whole());
  return parts;
}

/// Inside a property.
inline Measure pick_measure(const FrameLayout& layout) {
  using enum MeasureKind;
  const std::uint32_t full = layout.full_scale();
  const Region region = pick_region(layout);
  const std::uint32_t low = *rc::gen::element(0U, full, pick(0U, full));
  const std::uint32_t top = low == 0 ? full - 1 : full;
  return {.kind = *rc::gen::element(histogram, histogram, cell_sums, tile_sums, tile_counts,
                                    tile_peaks),
          .region = region,
          .bins = *rc::gen::element(64U, 256U, full + 1, pick(1U, 256U), pick(1U, full + 1)),
          .low = low,
          .high = *rc::gen::element(low, top, pick(low, top)),
          .columns = pick(1, std::min(region.width, 12)),
          .rows = pick(1, std::min(region.height, 12))};
}

}  // namespace camtrig::test
