#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "pipeline/pipeline.hpp"

// What the benchmarks of the whole pipeline share.

namespace camtrig::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// What a benchmark's threads share for timing single frames.
struct Stopwatch {
  std::atomic<bool> flat_out = true;  ///< Whether frames come as fast as they are taken.
  std::atomic<double> fps = 0;
  std::atomic<FrameNumber> first_paced = std::numeric_limits<FrameNumber>::max();
  std::vector<Clock::time_point> sent;  ///< When each paced frame was in the ring.

  /// Holds the source back, and returns once no frame waits.
  void drain(Pipeline& pipeline);
  /// Drains, then has the source send `length` of frames at `rate`, and end.
  void pace(Pipeline& pipeline, double rate, Seconds length);
};

/// Changes a frame before it is announced.
using Retouch = std::function<void(FrameNumber, std::byte* pixels)>;

/// Writes each slot once and then only announces it, as if a camera's DMA had filled it.
std::unique_ptr<Source> make_ready_source(const FrameLayout& layout, Stopwatch& stopwatch,
                                          Retouch retouch = {});

/// Holds on to frames as a disk would, and writes nothing.
std::unique_ptr<Archive> make_pretend_disk();

/// Far larger than any cache.
config::Amount large_ring(const FrameLayout& layout);

/// Waits briefly, and returns how many recordings have ended meanwhile.
int listen(Pipeline& pipeline);
/// Starts the pipeline, and returns once every slot is written and the rules have learnt.
void warm_up(Pipeline& pipeline);
double sustained_fps(Pipeline& pipeline);
/// The rate to take latency at.
double paced_fps(double sustained);
void await_end(Pipeline& pipeline);

}  // namespace camtrig::bench
