#pragma once

#include <cmath>

#include "trigger/score/motion_background.hpp"

namespace camtrig {

/// Scores tile sums against a background that follows the light. The score is the greatest of the
/// tiles' deviations, each over its own limit. See `Scorer` for the members.
struct MotionScorer {
  Region region;
  float full_scale;
  float sensitivity;

  CAMTRIG_HOST_DEVICE MotionBackground carve(Carver& block) const {
    return {block, region, full_scale};
  }
  constexpr int parts() const { return tiles_under(region).height; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const MotionBackground& past, const std::uint32_t* sums,
                                    Range rows) const {
    const float gain = gain_of<Team>(past, sums);
    Finding finding{.gain = gain};
    if (!past.summary->epoch.learnt) return finding;

    const auto squared_limit = past.squared_limits(gain);
    const auto squared_score = [&](int tile) {
      const float level = past.level[tile];
      const float expected =
          least(greatest(level + past.slope[tile] * (gain - 1), 0.F), full_scale);
      // Near saturation a tile follows the light only in part.
      const float clipping =
          greatest(level, expected) > MotionBackground::bright * full_scale ? level : 0.F;
      const float deviation = std::abs(as_float(sums[tile]) * past.per_pixel[tile] - expected);
      const float excess = sensitivity * greatest(deviation - std::abs(gain - 1) * clipping, 0.F);
      return excess * excess / squared_limit(tile, expected);
    };
    const int columns = tiles_under(region).width;
    const float peak =
        float_of(reduce<Team>({rows.begin * columns, rows.end * columns}, 0U, Greatest{},
                              [&](int tile) { return bits_of(squared_score(tile)); }));
    finding.score = std::sqrt(peak);
    if (peak < 1) return finding;

    for (int row = rows.begin; row < rows.end; ++row) {
      const Hits hits = reduce<Team>({0, columns}, Hits{}, Hits{}, [&](int column) {
        const bool hit = squared_score(row * columns + column) >= 1;
        return Hits{hit ? 1U : 0U, hit ? column : max_frame_side, hit ? column : 0};
      });
      if (hits.count == 0) continue;
      const Region where = past.pixels_of({hits.first, row, hits.last - hits.first + 1, 1});
      finding =
          MergeFindings{}(finding, {.hits = hits.count, .is_true = 1, .where = bounds_of(where)});
    }
    return finding;
  }

 private:
  /// The tiles of a row that are past their limit; as a function, joins two such sets.
  struct Hits {
    std::uint32_t count = 0;
    int first = max_frame_side;
    int last = 0;

    constexpr Hits operator()(Hits a, Hits b) const {
      return {a.count + b.count, least(a.first, b.first), greatest(a.last, b.last)};
    }
  };

  template <class Team>
  static CAMTRIG_HOST_DEVICE float gain_of(const MotionBackground& past,
                                           const std::uint32_t* sums) {
    constexpr float darkness = 1.F / 1024;
    const MotionBackground::Summary& summary = *past.summary;
    const Median ratio = median<Team>(past.samples(), [&](int i) {
      return as_float(sums[summary.sample_tile[i]]) * summary.sample_factor[i];
    });
    return ratio.count < MotionBackground::fewest_samples ? 1.F : greatest(ratio.value, darkness);
  }
};

}  // namespace camtrig
