#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "pipeline/status.hpp"

namespace camtrig {

/// Where a pipeline's threads leave notices and counts, so that none of them waits for a log.
class Noticeboard {
 public:
  void post(Notice notice) {
    const auto* event = std::get_if<Event>(&notice);
    if (event != nullptr && !event->unsaved_because.empty()) ++unsaved_events;
    if (const auto* change = std::get_if<StateChange>(&notice)) state = change->state;
    const std::lock_guard lock(mutex_);
    if (const auto* alarm = std::get_if<Alarm>(&notice)) {
      std::erase(alarming_rules_, alarm->rule);
      if (alarm->raised) alarming_rules_.push_back(alarm->rule);
    }
    notices_.push_back(std::move(notice));
    posted_.notify_one();
  }

  /// Those posted since the last call; waits up to `patience` for one.
  std::vector<Notice> take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    posted_.wait_for(lock, patience, [this] { return !notices_.empty(); });
    return std::exchange(notices_, {});
  }

  std::vector<std::string> alarming_rules() const {
    const std::lock_guard lock(mutex_);
    return alarming_rules_;
  }

  std::atomic<State> state = State::learning;
  std::atomic<std::int64_t> frames = 0;
  std::atomic<std::int64_t> events = 0;
  std::atomic<std::int64_t> unsaved_events = 0;
  std::atomic<FrameNumber> judged_from = -1;

 private:
  mutable std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Notice> notices_;
  std::vector<std::string> alarming_rules_;
};

}  // namespace camtrig
