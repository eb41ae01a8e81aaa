#pragma once

#include <chrono>
#include <memory>
#include <mutex>

namespace camtrig {

/// Counts the time in which at least one thread is at work.
class BusyClock {
 public:
  /// The work lasts as long as the result.
  [[nodiscard]] auto start() {
    const std::lock_guard lock(mutex_);
    if (workers_++ == 0) since_ = Clock::now();
    const auto stop = [](BusyClock* clock) { clock->stop(); };
    return std::unique_ptr<BusyClock, decltype(stop)>(this, stop);
  }

  /// Once all work has ended.
  double seconds() const { return total_.count(); }

 private:
  using Clock = std::chrono::steady_clock;

  void stop() {
    const std::lock_guard lock(mutex_);
    if (--workers_ == 0) total_ += Clock::now() - since_;
  }

  std::mutex mutex_;
  int workers_ = 0;
  Clock::time_point since_;
  std::chrono::duration<double> total_{};
};

}  // namespace camtrig
