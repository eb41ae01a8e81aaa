#pragma once

#include <cmath>

#include "trigger/score/histogram_background.hpp"

namespace camtrig {

/// A histogram's background, and the bin in which it ends at its bright or its dark side.
struct EdgeBackground : HistogramBackground {
  bool upward;
  float stray_pixels;  ///< Fewer than this may lie beyond the edge.
  int* edge;           ///< In bins from the other side.

  CAMTRIG_HOST_DEVICE EdgeBackground(Carver& block, int bins, bool bright_side, float strays)
      : HistogramBackground(block, bins),
        upward(bright_side),
        stray_pixels(strays),
        edge(block.take<int>()) {}

  /// The bins more than `distance` from the other side.
  constexpr Range beyond(int distance) const {
    return upward ? Range{distance + 1, cells} : Range{0, cells - 1 - distance};
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void summarise(EpochEnd end) const {
    constexpr float steps_per_pixel = 8;  // Whole steps add up exactly.
    int low = 0;
    for (int high = cells - 1; low < high;) {
      const int middle = (low + high) / 2;
      const std::uint32_t steps = reduce<Team>(beyond(middle), 0U, Add{}, [&](int bin) {
        return static_cast<std::uint32_t>(std::rint(steps_per_pixel * mean[bin]));
      });
      if (static_cast<float>(steps) < steps_per_pixel * stray_pixels) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    once<Team>([&] { *edge = low; });
    HistogramBackground::summarise<Team>(end);
  }
};

/// Counts the pixels that lie a margin beyond the background's edge. See `Scorer` for the members.
struct RelativeBrightnessScorer {
  int bins;
  bool upward;
  int margin;  ///< In bins.
  std::uint32_t min_pixels;

  CAMTRIG_HOST_DEVICE EdgeBackground carve(Carver& block) const {
    return {block, bins, upward, as_float(min_pixels) / 2};
  }
  static constexpr int parts() { return 1; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const EdgeBackground& past, const std::uint32_t* counts,
                                    Range /*parts*/) const {
    if (!past.epoch->learnt) return {};
    // The last bin always counts: in a bright scene nothing could pass full scale.
    const int level = least(*past.edge + margin, greatest(*past.edge, bins - 2));
    const std::uint32_t hits =
        reduce<Team>(past.beyond(level), 0U, Add{}, [&](int bin) { return counts[bin]; });
    return {.hits = hits, .is_true = hits >= min_pixels};
  }
};

}  // namespace camtrig
