#pragma once

#include <vector>

#include "core/arena.hpp"
#include "trigger/plan.hpp"

// What the card can do, and what CUB does, for the analyser's speed to be set beside. Each
// function takes a pinned arena full of frames.

namespace camtrig::gpu {

/// Bytes a second in one long copy to the card.
double link_speed(const Arena& arena);

/// Bytes a second through the measure kernel, with the frames already on the card.
double resident_speed(const Arena& arena, const Plan& plan);

/// CUB's device histogram of 256 bins, called for each frame. Needs unpacked pixels.
struct CubSpeed {
  double fps_one_stream = 0;  ///< Copy in, count, copy out, wait.
  double fps_four_streams = 0;
  double resident_bytes_per_second = 0;  ///< On four streams.
  std::vector<double> latencies;         ///< Seconds for each of many frames at 5,000 fps.
};
CubSpeed cub_speed(const Arena& arena, const FrameLayout& layout);

}  // namespace camtrig::gpu
