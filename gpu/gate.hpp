#pragma once

#include <cstdint>

#include "core/arena.hpp"

// Launching takes longer than analysing a small frame. So when a frame is about due, its kernels
// are launched ahead and wait at a gate for the host to name its slot.

namespace camtrig::gpu {

/// A ticket, which is new for each wait, in the high half, and a slot in the low.
using GateWord = std::uint64_t;

/// Sends the waiting kernels away.
constexpr Slot no_slot = ~Slot{0};

constexpr GateWord gate_word(std::uint32_t ticket, Slot slot) {
  return GateWord{ticket} << 32 | slot;
}
constexpr std::uint32_t ticket_of(GateWord word) { return word >> 32; }
constexpr Slot slot_of(GateWord word) { return static_cast<Slot>(word); }

/// In host memory.
struct GateSignals {
  alignas(64) GateWord call;
  /// The kernels' ticket, if they stopped waiting: a stalled host must not hang the card.
  alignas(64) std::uint32_t gave_up;
};

/// On the card. One thread watches the host, and tells the others here.
struct GateRelay {
  GateWord call;
  std::uint32_t watched;  ///< The latest ticket that a thread has taken on.
};

struct Gate {
  std::uint32_t ticket = 0;  ///< 0 for kernels that do not wait.
  GateSignals* signals = nullptr;
  GateRelay* relay = nullptr;
};

}  // namespace camtrig::gpu
