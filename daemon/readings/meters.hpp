#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "daemon/readings/glimpses.hpp"
#include "daemon/readings/readings_queue.hpp"

namespace camtrig {

/// The readings of a run of frames, thinned so that a spike of one frame stays.
struct ReadingsSummary {
  struct Series {
    std::string name;
    // NaN if no frame had the reading.
    double min, max, last;
  };

  FrameRange frames;  ///< Empty if it holds none yet.
  double unix_seconds = 0;
  std::vector<Series> series;

  /// Takes in the frames that follow. False, and nothing is done, if they have other columns.
  bool merge(const ReadingsSummary& later);
};

/// How long frames took from their own time to their verdict.
struct Latencies {
  static constexpr std::array bounds{25e-6,  50e-6, 100e-6, 250e-6, 500e-6, 1e-3,
                                     2.5e-3, 10e-3, 50e-3,  0.25,   1.0};

  std::array<std::int64_t, bounds.size() + 1> counts{};  ///< Up to each bound, and past the last.
  double total_seconds = 0;
};

/// What operators watch of one camera's frames.
class Meters {
 public:
  /// Deciding thread.
  void add(const FrameReport& frame);

  // Main thread:

  /// Of the frames since the last call: one summary for each set of columns.
  std::vector<ReadingsSummary> take_readings();
  /// The last that was taken.
  const ReadingsSummary& newest() const { return newest_; }
  Latencies latencies() const;
  /// Of a recent frame. Valid until the next call.
  const Glimpse& glimpse() const { return glimpses_.newest(); }

 private:
  ReadingsQueue queue_{1 << 18};
  std::array<std::atomic<std::int64_t>, Latencies::bounds.size() + 1> latency_counts_{};
  std::atomic<double> latency_total_ = 0;
  mutable Glimpses glimpses_;
  ReadingsSummary blank_;
  ReadingsSummary newest_;
};

}  // namespace camtrig
