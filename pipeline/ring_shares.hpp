#pragma once

#include <cstdint>

namespace camtrig {

/// How a ring's slots are shared out.
struct RingShares {
  std::int64_t history = 1;
  std::int64_t headroom = 0;  ///< For frames that are not yet decided.
  std::int64_t budget = 0;    ///< For recordings; unlimited if the source waits.
  /// Decided frames that keep their pixels for a takeover from the GPU, the history's among them.
  std::int64_t replay = 0;
};

}  // namespace camtrig
