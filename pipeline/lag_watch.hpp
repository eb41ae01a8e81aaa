#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace camtrig {

/// Tells analysis that falls behind from a hiccup. It goes by what its callers see, and so works
/// even when the deciding thread hangs. Any thread may call it.
class LagWatch {
 public:
  void set_headroom(std::int64_t frames) { headroom_ = frames; }

  /// Whether more than half the headroom has been waiting for a verdict at every look, for a while.
  bool is_behind(std::int64_t waiting_frames) {
    const Clock::time_point now = Clock::now();
    if (waiting_frames <= headroom_ / 2) {
      since_ = never;
    } else if (since_.load() == never) {
      since_ = now;
    }
    return now - std::chrono::milliseconds(300) > since_.load();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::time_point never = Clock::time_point::max();

  std::atomic<std::int64_t> headroom_ = 0;
  std::atomic<Clock::time_point> since_ = never;
};

}  // namespace camtrig
