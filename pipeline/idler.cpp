#include "pipeline/idler.hpp"

namespace camtrig {
namespace {

/// Covers a camera's jitter, and the kernel's in ending a sleep.
constexpr std::chrono::microseconds margin(200);
/// A slower camera gains nothing from a verdict that is some microseconds sooner.
constexpr double least_fps_to_await = 200;
/// So that a stalled camera still answers its group and its operator.
constexpr std::chrono::milliseconds longest_sleep(100);

}  // namespace

Idler::Idler(Doorbell& bell, const SourceInfo& source)
    : bell_(bell),
      awaits_frames_(source.live && source.fps >= least_fps_to_await),
      period_(std::chrono::round<Clock::duration>(std::chrono::duration<double>(1 / source.fps))) {}

void Idler::note_frames() {
  if (awaits_frames_) due_ = Clock::now() + period_;
}

bool Idler::frame_is_due() const { return abs(due_ - Clock::now()) < margin; }

void Idler::sleep() {
  const auto until_due = due_ - Clock::now();
  if (until_due > -margin)
    return bell_.wait(std::min<Clock::duration>(until_due - margin, longest_sleep));
  bell_.wait(longest_sleep);
}

}  // namespace camtrig
