#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "pipeline/pipeline.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {

/// A clip, frame by frame.
struct Script {
  FrameLayout layout = make_layout(32, 24, 8);
  FrameNumber frames = 200;
  double fps = 100;
  std::chrono::milliseconds period{1};  ///< Between the frames' times, which start at 0.
  bool live = false;
  std::set<FrameNumber> bright;  ///< Frames in which the rule of `spark_camera` is true.
  std::set<FrameNumber> lost;
  /// Replaces the usual picture, which is dark and differs from frame to frame.
  std::function<void(FrameNumber, std::span<std::byte>)> paint;
  /// Called on the capture thread before each frame, and once after the last.
  std::function<void(FrameNumber)> before;

  std::vector<std::byte> picture(FrameNumber frame) const;
};

/// Plays a script. Even when live it waits for a slot, so that no test depends on timing.
std::unique_ptr<Source> play(const Script& script);

/// A camera with one brightness rule, on the CPU.
CameraSettings spark_camera(int pre, int post, bool extend = true);

config::Amount frames(std::int64_t count);

/// What a recorder has written, by each event's frame. Read it once the pipeline has ended.
struct Disk {
  std::map<FrameNumber, std::map<FrameNumber, std::vector<std::byte>>> recordings;
  std::atomic<bool> stalled = false;
  std::set<FrameNumber> failing;  ///< Events whose recording cannot be written.

  void resume();
  std::unique_ptr<Archive> archive(const FrameLayout& layout);
};

struct Story {
  std::vector<Event> events;  ///< In frame order.
  std::vector<Outage> outages;
  std::vector<Alarm> alarms;
  std::vector<StateChange> states;
  Status status;

  std::vector<FrameNumber> event_frames() const;
};

/// Starts a pipeline and follows it to its end.
Story follow(Pipeline& pipeline);
Story follow(const CameraSettings& camera, const Script& script, Disk* disk = nullptr);

/// Each frame's readings of a camera's first rule, by name. One that is not there is left out.
using Readings = std::vector<std::map<std::string, double>>;
FrameObserver keep_readings(Readings& readings);

/// Paints each pixel of an 8- or 16-bit script with `level(frame, x, y)`, rounded and clipped.
void paint_with(Script& script, std::function<double(FrameNumber, int, int)> level);

/// Whether the disk holds just the frames that the event lists, as the script painted them.
bool is_recorded_exactly(const Event& event, const Script& script, const Disk& disk);

}  // namespace camtrig::test
