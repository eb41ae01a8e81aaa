#pragma once

#include <cuda/atomic>

#include "gpu/gate.hpp"

namespace camtrig::gpu {

__device__ inline GateWord watch_host(const Gate& gate) {
  constexpr long long patience_cycles = 4'000'000;
  const cuda::atomic_ref<GateWord, cuda::thread_scope_system> call(gate.signals->call);
  for (const long long start = clock64(); clock64() - start < patience_cycles;) {
    const GateWord word = call.load(cuda::memory_order_acquire);
    if (ticket_of(word) == gate.ticket) return word;
    // The host has sent these kernels away, and already called for the next.
    if (static_cast<std::int32_t>(ticket_of(word) - gate.ticket) > 0)
      return gate_word(gate.ticket, no_slot);
  }
  cuda::atomic_ref<std::uint32_t, cuda::thread_scope_system>(gate.signals->gave_up)
      .store(gate.ticket, cuda::memory_order_relaxed);
  return gate_word(gate.ticket, no_slot);
}

/// For one thread of each block. All get the same answer.
__device__ inline Slot wait_at(const Gate& gate) {
  const cuda::atomic_ref<GateWord, cuda::thread_scope_device> relay(gate.relay->call);
  // The first to arrive watches, since CUDA does not promise that any other block is running.
  if (atomicExch(&gate.relay->watched, gate.ticket) != gate.ticket)
    relay.store(watch_host(gate), cuda::memory_order_release);
  GateWord word = 0;
  do word = relay.load(cuda::memory_order_acquire);
  while (ticket_of(word) != gate.ticket);
  return slot_of(word);
}

}  // namespace camtrig::gpu
