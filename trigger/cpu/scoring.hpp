#pragma once

#include "trigger/score/scorer.hpp"

namespace camtrig {

// `Scorer::score` and `Scorer::learn`, compiled for the widest vectors that this CPU has.
Finding score_on_cpu(const Scorer& scorer, const Evidence& frame, int piece, int pieces);
void learn_on_cpu(const Scorer& scorer, Scorer::Step step, const Lesson& lesson, EpochEnd end,
                  int piece, int pieces);

}  // namespace camtrig
