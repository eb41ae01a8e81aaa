#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "pipeline/status.hpp"

namespace camtrig {

/// Where a pipeline's threads leave notices and counts, so that none of them waits for a log.
class Noticeboard {
 public:
  /// `on_notice` is called at the first notice after each `take`.
  explicit Noticeboard(std::function<void()> on_notice) : on_notice_(std::move(on_notice)) {}

  void post(Notice notice) {
    const auto* event = std::get_if<Event>(&notice);
    if (event != nullptr && !event->unsaved_because.empty()) ++unsaved_events;
    const std::lock_guard lock(mutex_);
    if (const auto* change = std::get_if<StateChange>(&notice)) {
      state = change->state;
      detail_ = change->detail;
    }
    if (const auto* alarm = std::get_if<Alarm>(&notice)) {
      alarming_rules_.erase(alarm->rule);
      if (alarm->raised) alarming_rules_[alarm->rule] = alarm->reason;
    }
    notices_.push_back(std::move(notice));
    posted_.notify_one();
    if (notices_.size() == 1) on_notice_();
  }

  /// Those posted since the last call; waits up to `patience` for one.
  std::vector<Notice> take(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    // Even a wait of no time would sleep.
    if (patience.count() > 0)
      posted_.wait_for(lock, patience, [this] { return !notices_.empty(); });
    return std::exchange(notices_, {});
  }

  /// All of it that is posted here.
  Status status() const {
    const std::lock_guard lock(mutex_);
    return {.state = state,
            .frames = frames,
            .events = events,
            .unsaved_events = unsaved_events,
            .judged_from = judged_from,
            .next_frame = next_frame,
            .detail = detail_,
            .open_events = open_events,
            .held_share = held_share,
            .heartbeat = heartbeat,
            .alarming_rules = alarming_rules_};
  }

  std::atomic<State> state = State::learning;
  std::atomic<std::int64_t> frames = 0;
  std::atomic<std::int64_t> events = 0;
  std::atomic<std::int64_t> unsaved_events = 0;
  std::atomic<FrameNumber> judged_from = -1;
  std::atomic<FrameNumber> next_frame = 0;
  std::atomic<int> open_events = 0;
  std::atomic<double> held_share = 0;
  std::atomic<std::int64_t> heartbeat = 0;

 private:
  std::function<void()> on_notice_;
  mutable std::mutex mutex_;
  std::condition_variable posted_;
  std::vector<Notice> notices_;
  std::string detail_;
  std::map<std::string, std::string> alarming_rules_;
};

}  // namespace camtrig
