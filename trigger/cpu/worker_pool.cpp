#include "trigger/cpu/worker_pool.hpp"

#include <algorithm>

namespace camtrig {

WorkerPool::WorkerPool(int workers) {
  for (int worker = 1; worker < workers; ++worker)
    threads_.emplace_back([this, worker] { serve(worker); });
}

WorkerPool::~WorkerPool() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  work_posted_.notify_all();
}

void WorkerPool::share(int items, const Function& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  items_ = items;
  next_item_ = 0;
  const int seats = seats_ = std::min(items, workers()) - 1;
  lock.unlock();
  for (int seat = 0; seat < seats; ++seat) work_posted_.notify_one();
  take_items(0);

  // A thread that has not woken by now is not waited for.
  lock.lock();
  seats_ = 0;
  helpers_left_.wait(lock, [this] { return helpers_ == 0; });
}

void WorkerPool::serve(int worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    work_posted_.wait(lock, [this] { return seats_ > 0 || closing_; });
    if (closing_) return;
    --seats_;
    ++helpers_;
    lock.unlock();
    take_items(worker);
    lock.lock();
    if (--helpers_ == 0) helpers_left_.notify_one();
  }
}

void WorkerPool::take_items(int worker) {
  for (int item = next_item_++; item < items_; item = next_item_++) (*task_)(item, worker);
}

}  // namespace camtrig
