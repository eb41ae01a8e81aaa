#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace camtrig {

/// Shares a loop among the calling thread, which is worker 0, and threads that sleep in between.
class WorkerPool {
 public:
  explicit WorkerPool(int workers);
  ~WorkerPool();

  int workers() const { return static_cast<int>(threads_.size()) + 1; }

  /// Calls `task(item, worker)` for each item below `items`, and returns when all are done.
  template <class Task>
  void run(int items, const Task& task) {
    if (items == 1) return task(0, 0);
    share(items, std::cref(task));
  }

 private:
  using Function = std::function<void(int, int)>;

  void share(int items, const Function& task);
  void serve(int worker);
  void take_items(int worker);

  std::mutex mutex_;
  std::condition_variable work_posted_;
  std::condition_variable helpers_left_;
  const Function* task_ = nullptr;
  int items_ = 0;
  int seats_ = 0;  ///< How many more threads may join this loop.
  int helpers_ = 0;
  bool closing_ = false;
  std::atomic<int> next_item_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace camtrig
