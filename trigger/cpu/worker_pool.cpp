#include "trigger/cpu/worker_pool.hpp"

#include <algorithm>
#include <chrono>

#include "trigger/score/team.hpp"

namespace camtrig {
namespace {

using Clock = std::chrono::steady_clock;

/// Spans the gap between the frames of a fast camera.
constexpr std::chrono::microseconds longest_idle_spin(500);
/// A thread that is later than this has probably lost its core, and may need the caller's.
constexpr std::chrono::microseconds longest_wait_spin(100);

}  // namespace

WorkerPool::WorkerPool(int workers) : seats_(workers) {
  for (int seat = 1; seat < workers; ++seat) {
    threads_.emplace_back([this, seat](const std::stop_token& stop) {
      const std::stop_callback close(stop, [&] { seats_[seat].become(State::closed); });
      serve(seat);
    });
  }
}

void WorkerPool::Seat::become(State next) {
  const State before = state.exchange(next);
  if (before == State::asleep || before == State::awaited) state.notify_all();
}

void WorkerPool::deal(int items, int threads, const Function& task) {
  task_ = &task;
  const int seats = seats_in_use_ = std::min({items, threads, workers()});
  for (int seat = 0; seat < seats; ++seat) {
    const Range stretch = piece_of(items, seat, seats);
    seats_[seat].next_item.store(stretch.begin, std::memory_order_relaxed);
    seats_[seat].end = stretch.end;
  }
  resting_.store(false, std::memory_order_relaxed);
  for (int seat = 1; seat < seats; ++seat) seats_[seat].become(State::invited);
  work(0);

  const auto patience = Clock::now() + longest_wait_spin;
  for (int seat = 1; seat < seats; ++seat) {
    Seat& other = seats_[seat];
    // A thread that has not woken by now is not waited for.
    if (other.change(State::invited, State::idle)) continue;
    while (other.state == State::working && Clock::now() < patience) continue;
    if (other.change(State::working, State::awaited)) other.state.wait(State::awaited);
  }
}

void WorkerPool::serve(int seat) {
  Seat& mine = seats_[seat];
  for (auto active = Clock::now(); mine.state != State::closed;) {
    if (mine.change(State::invited, State::working)) {
      work(seat);
      mine.become(State::idle);
      active = Clock::now();
    } else if (!resting_.load(std::memory_order_relaxed) &&
               Clock::now() < active + longest_idle_spin) {
      std::this_thread::yield();
    } else if (mine.change(State::idle, State::asleep)) {
      mine.state.wait(State::asleep);
      active = Clock::now();
    }
  }
}

void WorkerPool::work(int seat) {
  for (int step = 0; step < seats_in_use_; ++step) {
    Seat& owner = seats_[(seat + step) % seats_in_use_];
    while (owner.next_item.load(std::memory_order_relaxed) < owner.end)
      if (const int item = owner.next_item++; item < owner.end) (*task_)(item, seat);
  }
}

}  // namespace camtrig
