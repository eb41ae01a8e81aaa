#pragma once

#include <array>
#include <cstdint>

#include "trigger/plan.hpp"
#include "trigger/score/scorer.hpp"

namespace camtrig {

/// One learning step for some rules. A back end finishes each pass before it starts the next.
struct LearningPass {
  Scorer::Step step;
  std::uint32_t rules;  ///< A bit for each.
  std::array<EpochEnd, max_measures> ends{};

  constexpr bool includes(int rule) const { return (rules >> rule & 1) != 0; }
};

/// Where a batch lies in each rule's course of epochs.
struct EpochMarks {
  std::uint32_t primes = 0;  ///< A bit for each rule whose first frame starts the batch.
  std::array<EpochEnd, max_measures> ends{};  ///< Epochs that end with the batch.

  bool ends_an_epoch() const { return ends != decltype(ends){}; }

  /// The passes between measuring the batch and scoring it.
  template <class Run>
  void passes_before(Run run) const {
    if (primes == 0) return;
    run(LearningPass{Scorer::Step::prime, primes});
    run(LearningPass{Scorer::Step::summarise, primes});
  }

  /// The passes after scoring it.
  template <class Run>
  void passes_after(int frames, Run run) const {
    if (frames > 0) run(LearningPass{Scorer::Step::tally, ~0U});
    if (!ends_an_epoch()) return;
    std::uint32_t ending = 0;
    for (int rule = 0; rule < max_measures; ++rule)
      if (ends[rule] != EpochEnd::none) ending |= 1U << rule;
    run(LearningPass{Scorer::Step::renew, ending, ends});
    run(LearningPass{Scorer::Step::summarise, ending, ends});
  }
};

}  // namespace camtrig
