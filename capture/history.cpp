#include "capture/history.hpp"

#include <cmath>

namespace camtrig {

History::History(Ring& ring, bool keeps_pixels)
    : ring_(ring),
      keeps_pixels_(keeps_pixels),
      lists_(ring.arena.slots()),
      holds_(ring.arena.slots()) {}

void History::set_length(std::int64_t frames) {
  while (std::ssize(entries_) > frames) expire_oldest();
  entries_.set_capacity(frames);
}

void History::set_replay_length(std::int64_t frames) {
  while (std::ssize(replayable_) > frames) expire_oldest_replayable();
  replayable_.set_capacity(frames);
}

void History::add(Slot slot) {
  if (entries_.full()) expire_oldest();
  entries_.push_back({ring_.stamp(slot).number, slot, ring_.stamp(slot).time});
  lists_[slot] = keeps_pixels_ ? 1 : 0;
  if (replayable_.capacity() > 0) {
    if (replayable_.full()) expire_oldest_replayable();
    replayable_.push_back(slot);
    ++lists_[slot];
  }
  if (lists_[slot] == 0) ring_.freed.push(slot);
}

std::optional<Slot> History::find(FrameNumber number) const {
  const auto earlier = frames({0, number});
  if (!keeps_pixels_ || earlier.empty()) return std::nullopt;
  return earlier.back().slot;
}

std::optional<Slot> History::find(UtcTime time) const {
  if (!keeps_pixels_) return std::nullopt;
  const auto later = std::ranges::upper_bound(entries_, time, {}, &Entry::time);
  if (later == entries_.begin()) return std::nullopt;
  return std::prev(later)->slot;
}

FrameStamp History::nearest(UtcTime instant, double fps) const {
  if (entries_.empty()) return {0, instant};
  const auto later = std::ranges::upper_bound(entries_, instant, {}, &Entry::time);
  const Entry& known = later == entries_.begin() ? *later : *std::prev(later);
  std::chrono::duration<double> period(1 / fps);
  if (later != entries_.begin() && later != entries_.end())
    period = (later->time - known.time) / static_cast<double>(later->number - known.number);
  const auto steps =
      std::max<FrameNumber>(std::llround((instant - known.time) / period), -known.number);
  return {known.number + steps, known.time + std::chrono::round<UtcTime::duration>(period * steps),
          keeps_pixels_ ? ring_.stamp(known.slot).exposure : UtcTime::duration{}};
}

void History::hold(Slot slot) {
  if (holds_[slot]++ == 0) ++held_slots_;
}

void History::release(Slot slot) {
  if (--holds_[slot] != 0) return;
  --held_slots_;
  if (lists_[slot] == 0) ring_.freed.push(slot);
}

void History::expire_oldest() {
  const Slot slot = entries_.front().slot;
  entries_.pop_front();
  if (keeps_pixels_) leave(slot);
}

void History::expire_oldest_replayable() {
  leave(replayable_.front());
  replayable_.pop_front();
}

void History::leave(Slot slot) {
  if (--lists_[slot] == 0 && !is_held(slot)) ring_.freed.push(slot);
}

}  // namespace camtrig
