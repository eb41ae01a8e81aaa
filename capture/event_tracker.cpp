#include "capture/event_tracker.hpp"

#include <algorithm>

namespace camtrig {

EventTracker::EventTracker(History& history, Recorder* recorder, std::function<void(Event)> report)
    : history_(history), recorder_(recorder), report_(std::move(report)) {}

void EventTracker::open(Event event) {
  const FrameNumber now = event.trigger.number;
  event.frames = {std::max(now - event.policy->pre, earliest_), now + event.policy->post};
  std::shared_ptr<Recording> recording;
  if (recorder_ != nullptr && can_reserve(event.frames, now)) {
    promised_to_ = std::max(promised_to_, event.frames.last);
    recording = recorder_->begin(event);
  } else if (recorder_ != nullptr) {
    event.unsaved_because =
        "the ring was full of earlier events still being saved: use a larger ring or a faster disk";
  }
  const FrameNumber first = event.frames.first;
  open_.push_back({std::move(event), first, std::move(recording)});
}

void EventTracker::advance(FrameNumber now, std::span<const Run> runs) {
  std::erase_if(open_, [&](Open& open) {
    Event& event = open.event;
    const auto may_grow = [&] {
      return event.policy->extend && event.end_reason == EndReason::post;
    };
    const auto own = [&](const Run& run) { return run.start == event.trigger.number; };
    if (may_grow() &&
        std::ranges::any_of(runs, [&](const Run& run) { return own(run) && run.is_true; }))
      extend(open, now);
    pass_frames(open);
    // A run may pause for longer than `post` and then go on.
    if (now < event.frames.last || (may_grow() && std::ranges::any_of(runs, own))) return false;
    close(open);
    return true;
  });
}

void EventTracker::close_all(FrameNumber last, EndReason reason) {
  for (Open& open : open_) {
    Event& event = open.event;
    if (event.frames.last > last) {
      event.frames.last = last;
      event.end_reason = reason;
    }
    close(open);
  }
  open_.clear();
  earliest_ = last + 1;
  promised_to_ = last;
}

bool EventTracker::can_reserve(FrameRange frames, FrameNumber now) const {
  // Overlapping events share slots, so only frames that nobody holds yet cost any.
  const auto unheld = std::ranges::count_if(
      history_.frames({frames.first, now}),
      [this](const History::Entry& entry) { return !history_.is_held(entry.slot); });
  return history_.held_slots() + unheld + std::max({promised_to_, frames.last, now}) - now <=
         budget_;
}

void EventTracker::extend(Open& open, FrameNumber now) {
  Event& event = open.event;
  const FrameNumber wanted = now + event.policy->post;
  const FrameNumber last = std::min(wanted, event.frames.first + event.policy->max_length - 1);
  if (open.recording && last > event.frames.last) {
    if (!can_reserve({open.next, last}, now)) {
      event.end_reason = EndReason::ring_full;
      return;
    }
    promised_to_ = std::max(promised_to_, last);
  }
  event.frames.last = last;
  if (last < wanted) event.end_reason = EndReason::max_length;
}

void EventTracker::pass_frames(Open& open) {
  for (const auto& [number, slot] : history_.frames({open.next, open.event.frames.last})) {
    if (number > open.next) open.event.missing.push_back({open.next, number - 1});
    open.next = number + 1;
    if (!open.recording) continue;
    history_.hold(slot);
    open.recording->add(slot);
  }
}

void EventTracker::close(Open& open) {
  Event& event = open.event;
  if (open.next <= event.frames.last) event.missing.push_back({open.next, event.frames.last});
  if (open.recording) {
    open.recording->close(std::move(event));
  } else {
    report_(std::move(event));
  }
}

}  // namespace camtrig
