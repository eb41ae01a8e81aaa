#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace camtrig {

/// Work that any thread leaves for one thread, which does it in order.
class TaskQueue {
 public:
  using Task = std::function<void()>;

  void post(Task task);
  /// Does the oldest task, and waits until `deadline` for one. False if there was none.
  bool run_one(std::chrono::steady_clock::time_point deadline);
  /// Tasks that are not yet begun.
  std::size_t waiting() const;

 private:
  mutable std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Task> tasks_;
};

/// A queue with a thread of its own, for work that may wait for a disk or a program. A task must
/// not throw. Those that are posted are all done before the destructor returns.
class Worker : public TaskQueue {
 public:
  Worker();
  ~Worker();

 private:
  bool quitting_ = false;
  std::jthread thread_;
};

}  // namespace camtrig
