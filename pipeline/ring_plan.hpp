#pragma once

#include <cstdint>

#include "core/arena.hpp"
#include "pipeline/ring_shares.hpp"
#include "pipeline/tuning.hpp"

namespace camtrig {

/// What the ring is for.
struct RingUse {
  SourceInfo source;
  bool saves = true;
  bool on_gpu = false;
};

/// How many slots the ring gets. Throws UsageError if that is too few for one event, or too many
/// for `memory`.
Slot ring_size(const CameraSettings& settings, const Tuning& tuning, const RingUse& use,
               std::int64_t memory);

/// Whether a second event fits while the first is being saved.
bool has_room_for_two(Slot slots, const Tuning& tuning, const RingUse& use);

/// Throws UsageError if the tuning needs a larger ring.
RingShares share_ring(Slot slots, const Tuning& tuning, const RingUse& use);

}  // namespace camtrig
