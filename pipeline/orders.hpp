#pragma once

#include <atomic>
#include <future>
#include <limits>
#include <map>
#include <mutex>

#include "core/frame.hpp"

namespace camtrig {

/// Work that other threads leave for the deciding thread, which does it between two batches.
class Orders {
 public:
  /// Gets the first frame that is not yet submitted.
  using Order = std::packaged_task<void(FrameNumber)>;

  static constexpr FrameNumber never = std::numeric_limits<FrameNumber>::max();

  /// Any thread. The order waits for frame `from`.
  void leave(FrameNumber from, Order order) {
    const std::lock_guard lock(mutex_);
    waiting_.emplace(from, std::move(order));
    next_due_ = waiting_.begin()->first;
  }

  /// The frame that the earliest order waits for. Takes no lock.
  FrameNumber next_due() const { return next_due_; }

  /// The earliest; there must be one.
  Order take() {
    const std::lock_guard lock(mutex_);
    Order order = std::move(waiting_.extract(waiting_.begin()).mapped());
    next_due_ = waiting_.empty() ? never : waiting_.begin()->first;
    return order;
  }

 private:
  std::mutex mutex_;
  std::multimap<FrameNumber, Order> waiting_;
  std::atomic<FrameNumber> next_due_ = never;
};

}  // namespace camtrig
