#pragma once

#include <cmath>

#include "trigger/score/histogram_background.hpp"

namespace camtrig {

enum class Direction : std::uint8_t { either, up, down };

/// Scores a histogram against its background. The score's whole part is the number of bins that
/// have left it, and its fraction is how near the next bin is. See `Scorer` for the members.
struct HistogramScorer {
  int bins;
  std::uint32_t min_bins;
  Direction direction;
  float sigmas;
  float min_pixels;

  CAMTRIG_HOST_DEVICE HistogramBackground carve(Carver& block) const { return {block, bins}; }
  static constexpr int parts() { return 1; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const HistogramBackground& past, const std::uint32_t* counts,
                                    Range /*parts*/) const {
    if (!past.epoch->learnt) return {};
    const float upward = direction == Direction::down ? 0.F : 1.F;
    const float downward = direction == Direction::up ? 0.F : -1.F;
    const auto excursion = [&](int bin) {
      const float change = as_float(counts[bin]) - past.mean[bin];
      const float wanted = greatest(greatest(upward * change, downward * change), 0.F);
      // A count is never trusted to be steadier than chance would leave it.
      const float spread = std::sqrt(greatest(past.variance[bin], past.mean[bin]));
      return std::abs(wanted) / greatest(sigmas * spread, min_pixels);
    };
    const std::uint32_t hits =
        reduce<Team>({0, bins}, 0U, Add{}, [&](int bin) { return excursion(bin) >= 1 ? 1U : 0U; });
    const float nearest = float_of(reduce<Team>({0, bins}, 0U, Greatest{}, [&](int bin) {
      const float share = excursion(bin);
      return share < 1 ? bits_of(share) : 0U;
    }));
    return {
        .score = as_float(hits) + least(nearest, 0.99F), .hits = hits, .is_true = hits >= min_bins};
  }
};

}  // namespace camtrig
