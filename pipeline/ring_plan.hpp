#pragma once

#include <cstdint>

#include "core/arena.hpp"
#include "pipeline/tuning.hpp"

namespace camtrig {

/// What the ring is for.
struct RingUse {
  SourceInfo source;
  bool saves = true;
  bool on_gpu = false;
};

/// How a ring's slots are shared out: the history, headroom for frames not yet decided, and the
/// rest for recordings.
struct RingPlan {
  Slot slots = 0;
  std::int64_t headroom = 0;

  /// As long as the tuning wants, or as the ring allows beside one event.
  std::int64_t history(const Tuning& tuning, const RingUse& use) const;
  /// What recordings may take. A source that waits needs no limit.
  std::int64_t budget(const Tuning& tuning, const RingUse& use) const;
  /// Throws UsageError unless a new tuning fits too.
  void check(const Tuning& tuning, const RingUse& use) const;
};

/// Throws UsageError if the ring is too small for one event, or too large for the memory.
RingPlan plan_ring(const CameraSettings& settings, const Tuning& tuning, const RingUse& use,
                   std::int64_t memory);

}  // namespace camtrig
