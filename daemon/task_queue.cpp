#include "daemon/task_queue.hpp"

namespace camtrig {

void TaskQueue::post(Task task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

bool TaskQueue::run_one(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  if (!posted_.wait_until(lock, deadline, [this] { return !tasks_.empty(); })) return false;
  const Task task = std::move(tasks_.front());
  tasks_.pop_front();
  lock.unlock();
  task();
  return true;
}

std::size_t TaskQueue::waiting() const {
  const std::lock_guard lock(mutex_);
  return tasks_.size();
}

Worker::Worker()
    : thread_([this] {
        while (!quitting_) run_one(std::chrono::steady_clock::now() + std::chrono::hours(1));
      }) {}

Worker::~Worker() {
  post([this] { quitting_ = true; });
}

}  // namespace camtrig
