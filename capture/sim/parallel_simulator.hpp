#pragma once

#include <deque>
#include <future>
#include <vector>

#include "capture/sim/simulator.hpp"

namespace camtrig {

/// Gives a Simulator's frames, but renders them ahead on several cores. One core alone renders far
/// fewer than the rules can judge.
class ParallelSimulator : public FrameReader {
 public:
  /// The scene must have an end.
  ParallelSimulator(const Scene& scene, int threads);

  /// How many threads this machine and this scene have use for.
  static int threads_for(const Scene& scene);

  const ClipInfo& info() const override { return lanes_.front().simulator.info(); }
  std::optional<FrameStamp> read(std::span<std::byte> pixels) override;

 private:
  /// The lanes take batches of frames in turn.
  struct Lane {
    explicit Lane(const Scene& scene) : simulator(scene) {}

    Simulator simulator;
    std::vector<std::byte> frames;
    std::future<void> rendered;
  };

  Lane& lane_of(std::int64_t batch) { return lanes_[batch % lanes_.size()]; }
  void start(std::int64_t batch);

  FrameNumber end_;
  std::int64_t frames_per_batch_;
  std::deque<Lane> lanes_;
  FrameNumber next_ = 0;
};

}  // namespace camtrig
