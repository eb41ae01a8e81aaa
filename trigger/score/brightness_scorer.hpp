#pragma once

#include "trigger/score/background.hpp"

namespace camtrig {

/// Scores a level count: the score is the number of pixels. See `Scorer` for the members.
struct BrightnessScorer {
  std::uint32_t min_pixels;

  static constexpr NoBackground carve(Carver& /*block*/) { return {}; }
  static constexpr int parts() { return 1; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(NoBackground /*past*/, const std::uint32_t* count,
                                    Range /*parts*/) const {
    return {.score = as_float(*count), .hits = *count, .is_true = *count >= min_pixels};
  }
};

}  // namespace camtrig
