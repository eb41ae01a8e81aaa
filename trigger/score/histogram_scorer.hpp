#pragma once

#include <cmath>

#include "trigger/score/histogram_background.hpp"

namespace camtrig {

enum class Direction : std::uint8_t { either, up, down };

/// Scores a histogram against its background. The score's whole part is the number of bins that
/// have left it, and its fraction is how near the next bin is. See `Scorer` for the members.
struct HistogramScorer {
  int bins;
  Range judged;  ///< The bins that count.
  std::uint32_t min_bins;
  Direction direction;
  float sigmas;
  float min_pixels;

  CAMTRIG_HOST_DEVICE HistogramBackground carve(Carver& block) const { return {block, bins}; }
  static constexpr int parts() { return 1; }

  /// The square of the change at which a bin has left its background.
  CAMTRIG_HOST_DEVICE float squared_limit(const HistogramBackground& past, int bin) const {
    // A count is never trusted to be steadier than chance would leave it.
    const float variance = greatest(past.variance[bin], past.mean[bin]);
    return greatest(sigmas * sigmas * variance, min_pixels * min_pixels);
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const HistogramBackground& past, const std::uint32_t* counts,
                                    Range /*parts*/) const {
    if (!past.epoch->learnt) return {};
    const float upward = direction == Direction::down ? 0.F : 1.F;
    const float downward = direction == Direction::up ? 0.F : -1.F;
    const Excursions all = reduce<Team>(judged, Excursions{}, Excursions{}, [&](int bin) {
      const float change = as_float(counts[bin]) - past.mean[bin];
      const float wanted = greatest(greatest(upward * change, downward * change), 0.F);
      const float share = wanted * wanted / squared_limit(past, bin);
      return Excursions{share < 1 ? 0U : 1U, share < 1 ? bits_of(share) : 0U};
    });
    return {.score = as_float(all.left) + least(std::sqrt(float_of(all.nearest)), 0.99F),
            .hits = all.left,
            .is_true = all.left >= min_bins};
  }

 private:
  /// Of some bins; as a function, joins two such sets.
  struct Excursions {
    std::uint32_t left = 0;
    std::uint32_t nearest = 0;  ///< The bits of the greatest squared share of a limit below 1.

    constexpr Excursions operator()(Excursions a, Excursions b) const {
      return {a.left + b.left, greatest(a.nearest, b.nearest)};
    }
  };
};

}  // namespace camtrig
