#pragma once

#include <memory>
#include <string>
#include <vector>

#include "trigger/fallible_analyser.hpp"

namespace camtrig::gpu {

/// The name of the card that would be used. Throws Error that says why there is none.
std::string card_name();

/// Keeps an arena pinned for the card until the result is dropped.
std::shared_ptr<void> pin_arena(const Arena& arena);

/// When one batch was copied and analysed, in seconds on the card's clock.
struct BatchTimes {
  double copy_start = 0;
  double copy_end = 0;
  double kernels_end = 0;
};

struct AnalyserOptions {
  int streams = 4;
  int max_batch = 1024;
  std::vector<BatchTimes>* timeline = nullptr;  ///< If set, each copied batch is timed and added.
};

/// Keeps a batch in flight on each stream. The arena must stay pinned while it lives.
std::unique_ptr<FallibleAnalyser> make_analyser(const Arena& arena, const Analysis& analysis,
                                                const AnalyserOptions& options);

}  // namespace camtrig::gpu
