#pragma once

#include "trigger/score/background.hpp"
#include "trigger/tiles.hpp"

namespace camtrig {

/// Adds up tile counts, and notes where they are. See `Scorer` for the members.
struct BrightnessScorer {
  Region region;

  static constexpr NoBackground carve(Carver& /*block*/) { return {}; }
  constexpr int parts() const { return tiles_under(region).height; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(NoBackground /*past*/, const std::uint32_t* counts,
                                    Range rows) const {
    const int columns = tiles_under(region).width;
    Finding finding{.hits = reduce<Team>({rows.begin * columns, rows.end * columns}, 0U, Add{},
                                         [&](int tile) { return counts[tile]; })};
    for (int row = rows.begin; finding.hits > 0 && row < rows.end; ++row) {
      const std::uint32_t* own = counts + row * columns;
      const int first = reduce<Team>({0, columns}, columns, Least{},
                                     [&](int i) { return own[i] > 0 ? i : columns; });
      const int end =
          reduce<Team>({0, columns}, 0, Greatest{}, [&](int i) { return own[i] > 0 ? i + 1 : 0; });
      if (end > 0)
        finding = MergeFindings{}(
            finding, {.where = bounds_of(pixels_in_tiles(region, {first, row, end - first, 1}))});
    }
    return finding;
  }
};

}  // namespace camtrig
