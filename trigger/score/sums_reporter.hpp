#pragma once

#include "trigger/score/background.hpp"

namespace camtrig {

/// Hands a measure's sums to the host as they are. See `Scorer` for the members.
struct SumsReporter {
  static constexpr int sums_per_part = 128;

  int size;

  static constexpr NoBackground carve(Carver& /*block*/) { return {}; }
  constexpr int parts() const { return (size + sums_per_part - 1) / sums_per_part; }
  constexpr int report_size() const { return size; }

  template <class Team>
  CAMTRIG_HOST_DEVICE void report(const Evidence& frame, Range range) const {
    for_each<Team>({range.begin * sums_per_part, least(range.end * sums_per_part, size)},
                   [&](int i) { frame.report[i] = frame.sums[i]; });
  }
};

}  // namespace camtrig
