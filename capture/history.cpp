#include "capture/history.hpp"

namespace camtrig {

History::History(Ring& ring, bool keeps_pixels)
    : ring_(ring),
      keeps_pixels_(keeps_pixels),
      in_history_(ring.arena.slots()),
      holds_(ring.arena.slots()) {}

void History::set_length(std::int64_t frames) {
  while (std::ssize(entries_) > frames) expire_oldest();
  entries_.set_capacity(frames);
}

void History::add(Slot slot) {
  if (entries_.full()) expire_oldest();
  entries_.push_back({ring_.stamp(slot).number, slot});
  in_history_[slot] = keeps_pixels_;
  if (!keeps_pixels_) ring_.freed.push(slot);
}

std::optional<Slot> History::find(FrameNumber number) const {
  const auto earlier = frames({0, number});
  if (!keeps_pixels_ || earlier.empty()) return std::nullopt;
  return earlier.back().slot;
}

std::optional<Slot> History::find(UtcTime time) const {
  if (!keeps_pixels_) return std::nullopt;
  const auto later = std::ranges::upper_bound(
      entries_, time, {}, [this](const Entry& entry) { return ring_.stamp(entry.slot).time; });
  if (later == entries_.begin()) return std::nullopt;
  return std::prev(later)->slot;
}

void History::hold(Slot slot) {
  if (holds_[slot]++ == 0) ++held_slots_;
}

void History::release(Slot slot) {
  if (--holds_[slot] != 0) return;
  --held_slots_;
  if (!in_history_[slot]) ring_.freed.push(slot);
}

void History::expire_oldest() {
  const Slot slot = entries_.front().slot;
  entries_.pop_front();
  if (!keeps_pixels_) return;
  in_history_[slot] = false;
  if (!is_held(slot)) ring_.freed.push(slot);
}

}  // namespace camtrig
