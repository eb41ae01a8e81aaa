#pragma once

#include "gpu/runtime/device.hpp"
#include "trigger/plan.hpp"

namespace camtrig::gpu {

constexpr int max_measure_threads = 512;

/// Of a block's shared memory; the kernel has a few other uses for it.
inline int max_counter_bytes(const Device& device) { return device.max_shared_bytes - 64; }

/// How a launch of the measure kernel divides its work.
struct MeasureShape {
  int threads = 0;
  int blocks_per_frame = 0;
  /// A block counts in shared memory. If the counters do not fit there, each of several blocks
  /// reads the same pixels and keeps one window of the counters.
  int window = 0;
  int windows = 0;
  /// Of each counter. With one for each lane no picture makes lanes contend.
  int copies = 0;
};

/// Whether so many frames are too few to fill this card.
bool leaves_room(const Plan& plan, int frames, const Device& device);

MeasureShape shape_for(const Plan& plan, int frames, const Device& device);

}  // namespace camtrig::gpu
