#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "capture/sim/scene.hpp"
#include "formats/frame_reader.hpp"
#include "trigger/rules/motion.hpp"
#include "trigger/trigger.hpp"

namespace camtrig::test {

struct RigOptions {
  MotionSettings motion;
  std::optional<Region> region;
  std::vector<Region> ignore;
  std::optional<std::int64_t> learn;  ///< Default: one epoch.
  int batch = 16;
  int threads = 1;
};

/// The frames in an epoch, as the pipeline has it.
std::int64_t epoch_frames(double fps);

/// The motion rule on the CPU, with nothing around it.
class Rig {
 public:
  Rig(const FrameLayout& layout, double fps, const RigOptions& options, Slot slots);

  std::span<std::byte> pixels(Slot slot) const { return {arena_[slot], frame_bytes_}; }
  /// The most frames that `judge` takes now.
  int room() const;
  /// Judges the frames in these slots, and returns their findings until the next call.
  std::span<const Finding> judge(std::span<const Slot> slots);
  /// The frames at which the rule has fired.
  const std::vector<FrameNumber>& events() const { return events_; }

 private:
  std::size_t frame_bytes_;
  Arena arena_;
  Trigger trigger_;
  std::unique_ptr<Analyser> analyser_;
  FrameNumber next_ = 0;
  std::vector<Finding> findings_;
  std::vector<FrameNumber> events_;
};

struct Watched {
  std::vector<FrameNumber> events;
  std::vector<Finding> findings;  ///< One for each frame.
};

Watched watch(FrameReader& clip, const RigOptions& options = {});
Watched watch(const Scene& scene, const RigOptions& options = {});

}  // namespace camtrig::test
