#pragma once

#include <algorithm>
#include <cstddef>

#include "core/cores.hpp"

namespace camtrig {

/// How frames are shared out among the cores, for a codec that takes each on its own.
struct Batching {
  explicit Batching(std::size_t frame_bytes) {
    constexpr std::size_t worth_a_thread = std::size_t{1} << 20;
    constexpr std::size_t most_memory = std::size_t{256} << 20;
    frames = std::clamp<std::size_t>(worth_a_thread / frame_bytes, 1, 256);
    // One more than there are cores, so that none rests while a batch is being handed over.
    const std::size_t busy = std::min(usable_cores(), 32) + 1;
    batches = std::clamp<std::size_t>(most_memory / (frames * frame_bytes), 1, busy);
  }

  std::size_t frames;   ///< In a batch, which has a thread of its own.
  std::size_t batches;  ///< Under way at once.
};

}  // namespace camtrig
