#pragma once

#include <chrono>

#include "capture/source.hpp"
#include "core/doorbell.hpp"

namespace camtrig {

/// When the deciding thread may sleep. Waking it would add some 10 µs to a verdict, so it spins
/// while work is in flight or a fast camera's frame is about due, and sleeps otherwise.
class Idler {
 public:
  Idler(Doorbell& bell, const SourceInfo& source);

  void note_frames();
  bool frame_is_due() const;
  /// Returns when the bell rings or the next frame nears.
  void sleep();

 private:
  using Clock = std::chrono::steady_clock;

  Doorbell& bell_;
  bool awaits_frames_;
  Clock::duration period_;
  Clock::time_point due_;
};

}  // namespace camtrig
