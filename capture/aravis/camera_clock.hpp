#pragma once

#include <chrono>
#include <optional>

#include "core/frame.hpp"

namespace camtrig::aravis {

/// Turns a camera's timestamps into UTC. A frame arrives some time after it was stamped, so the
/// least recent difference between the two clocks is the best guess at their offset.
class CameraClock {
 public:
  struct Reading {
    UtcTime time;
    TimeSource source;
  };

  /// For each frame in turn. `camera` is zero if the frame has no stamp.
  Reading read(std::chrono::nanoseconds camera, UtcTime arrived, bool follows_ptp);

 private:
  void track(std::chrono::nanoseconds camera, std::chrono::nanoseconds difference);

  std::chrono::nanoseconds latest_{};
  std::chrono::nanoseconds window_start_{};
  std::chrono::nanoseconds least_{};         ///< In this window.
  std::chrono::nanoseconds least_before_{};  ///< In the one before.
  std::optional<std::chrono::nanoseconds> offset_;
};

}  // namespace camtrig::aravis
