#include "pipeline/idler.hpp"

#include <thread>

namespace camtrig {
namespace {

/// Covers a camera's jitter, and the kernel's in ending a sleep.
constexpr std::chrono::microseconds margin(200);

}  // namespace

Idler::Idler(Doorbell& bell, const SourceInfo& source)
    : bell_(bell),
      live_(source.live),
      period_(std::chrono::round<Clock::duration>(std::chrono::duration<double>(1 / source.fps))) {}

void Idler::note_frames() {
  if (live_) due_ = Clock::now() + period_;
}

void Idler::pause(bool work_in_flight) {
  const auto until_due = due_ - Clock::now();
  // Yielding is as quick as spinning on a core of its own, and kinder on a shared one.
  if (work_in_flight || abs(until_due) < margin) return std::this_thread::yield();
  if (until_due > margin.zero()) return bell_.wait(until_due - margin);
  bell_.wait();
}

}  // namespace camtrig
