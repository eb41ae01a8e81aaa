#include "capture/replay_source.hpp"

#include <thread>

#include "capture/inlet.hpp"
#include "core/error.hpp"
#include "core/page_buffer.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A live replay stands in for a camera that can buffer this much before it drops frames.
constexpr Clock::duration camera_buffer = 250ms;

void sleep_until(Clock::time_point due, const Inlet& inlet) {
  for (auto now = Clock::now(); now < due && !inlet.stop_wanted(); now = Clock::now())
    std::this_thread::sleep_until(std::min(due, now + 50ms));
}

}  // namespace

ReplaySource::ReplaySource(std::unique_ptr<FrameReader> reader, SourceInfo info, Rewind rewind)
    : reader_(std::move(reader)), info_(std::move(info)), rewind_(std::move(rewind)) {}

void ReplaySource::run(Inlet& inlet) {
  const bool keeps_times =
      !info_.live && reader_->info().has_times && reader_->info().fps == info_.fps;
  const PageBuffer discard(info_.layout.bytes());
  const Clock::time_point start = Clock::now();
  const UtcTime utc_start = std::chrono::system_clock::now();
  // Only time spent waiting for the ring fills the buffer: a slow decoder loses no frames.
  Clock::duration buffered{};
  FrameStamp latest{.number = -1};
  const auto time_of = [this](std::int64_t frames) {
    return std::chrono::round<std::chrono::nanoseconds>(
        std::chrono::duration<double>(static_cast<double>(frames) / info_.fps));
  };

  while (!inlet.stop_wanted()) {
    std::optional<Slot> slot = inlet.take_slot();
    if (!slot) {
      const auto asked = Clock::now();
      slot =
          inlet.take_slot(info_.live ? asked + camera_buffer - buffered : Clock::time_point::max());
      buffered += Clock::now() - asked;
      if (inlet.stop_wanted()) return;
    }
    std::optional<FrameStamp> stamp = read(slot ? inlet.pixels(*slot) : discard.data());
    if (!stamp) {
      if (const std::int64_t lacking = next_ - 1 - latest.number; lacking > 0)
        inlet.drop({next_ - 1, latest.time + time_of(lacking)}, LossCause::source);
      return;
    }

    const auto offset = time_of(stamp->number);
    if (!keeps_times) stamp->time = utc_start + offset;
    latest = *stamp;
    if (info_.live && Clock::now() < start + offset) {
      buffered = {};
      sleep_until(start + offset, inlet);
    }
    if (slot) {
      inlet.publish(*slot, *stamp);
    } else {
      inlet.drop(*stamp, LossCause::ring_full);
    }
  }
}

std::optional<FrameStamp> ReplaySource::read(std::byte* pixels) {
  const std::span into(pixels, info_.layout.bytes());
  std::optional<FrameStamp> stamp = reader_->read(into);
  // A recording may lack its last frames.
  if (const ClipInfo& clip = reader_->info(); !stamp && clip.missing > 0)
    next_ = std::max(next_, lap_start_ + clip.frames.value_or(0) + clip.missing);
  if (!stamp && rewind_) {
    reader_ = rewind_();
    if (reader_->info().layout != info_.layout)
      throw Error("{} has changed its frame size or depth: restart to use it", info_.description);
    lap_start_ = next_;
    stamp = reader_->read(into);
  }
  if (stamp) next_ = (stamp->number += lap_start_) + 1;
  return stamp;
}

}  // namespace camtrig
