#pragma once

#include <atomic>
#include <chrono>

#include "core/file.hpp"

namespace camtrig {

/// Lets one thread sleep until others have work for it. Ringing takes no lock, and makes a system
/// call only if the thread is asleep. A ring before the wait ends the wait at once.
class Doorbell {
 public:
  Doorbell();

  /// Any thread.
  void ring();
  /// The one waiting thread. May return early.
  void wait(std::chrono::nanoseconds at_most = std::chrono::hours(1));

 private:
  enum class State : unsigned char { quiet, rung, asleep };

  std::atomic<State> state_ = State::quiet;
  Descriptor event_;
};

}  // namespace camtrig
