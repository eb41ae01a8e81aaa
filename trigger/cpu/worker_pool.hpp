#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <thread>

namespace camtrig {

/// Shares a loop between the calling thread and some others. Each starts on the same stretch of it
/// every time, so that what it works on stays in its core's cache, and then helps the rest.
class WorkerPool {
 public:
  explicit WorkerPool(int workers);

  int workers() const { return static_cast<int>(seats_.size()); }

  /// Calls `task(item, seat)` for each item, on up to `threads` threads, and returns when all are
  /// done. Calls that overlap differ in `seat`, which is less than `threads`.
  template <class Task>
  void run(int items, int threads, const Task& task) {
    if (items > 1 && threads > 1) return deal(items, threads, std::cref(task));
    for (int item = 0; item < items; ++item) task(item, 0);
  }

  /// Waking a thread takes as long as its share of a frame, so they spin for a while after a loop.
  /// This sends them to sleep at once.
  void rest() { resting_.store(true, std::memory_order_relaxed); }

 private:
  using Function = std::function<void(int, int)>;
  // NOLINTNEXTLINE(performance-enum-size): the kernel waits on 32 bits
  enum class State : int { idle, asleep, invited, working, awaited, closed };

  struct alignas(64) Seat {
    std::atomic<State> state = State::idle;
    std::atomic<int> next_item = 0;
    int end = 0;

    void become(State next);
    bool change(State from, State to) {
      return state == from && state.compare_exchange_strong(from, to);
    }
  };

  void deal(int items, int threads, const Function& task);
  void serve(int seat);
  void work(int seat);

  const Function* task_ = nullptr;
  int seats_in_use_ = 0;
  std::atomic<bool> resting_ = false;
  std::deque<Seat> seats_;  ///< The first is the caller's.
  std::deque<std::jthread> threads_;
};

}  // namespace camtrig
