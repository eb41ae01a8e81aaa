#include "capture/event_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace camtrig {
namespace {

void add_missing(Event& event, FrameRange frames) {
  if (frames.count() <= 0) return;
  if (event.missing.empty() || event.missing.back().last + 1 != frames.first)
    event.missing.push_back(frames);
  event.missing.back().last = frames.last;
}

}  // namespace

EventTracker::EventTracker(History& history, Recorder* recorder, std::function<void(Event)> report)
    : history_(history), recorder_(recorder), report_(std::move(report)) {}

void EventTracker::open(Event event, FrameNumber now) {
  const FrameNumber waits_until =
      event.policy->streams ? now : std::numeric_limits<FrameNumber>::max();
  open_.push_back(begin(std::move(event), now, waits_until));
}

void EventTracker::salvage(Event event, FrameNumber now) {
  Open open = begin(std::move(event), now, now);
  pass_frames(open);
  close(open);
}

EventTracker::Open EventTracker::begin(Event event, FrameNumber now, FrameNumber waits_until) {
  const FrameNumber frame = event.trigger.number;
  event.device = device_;
  event.frames = {std::max<FrameNumber>(frame - event.policy->pre, 0), frame + event.policy->post};
  // Frames from before an outage or a restart do not lead up to this one, so they are missing.
  Open open{.next = std::max(event.frames.first, frame < earliest_ ? 0 : earliest_)};
  add_missing(event, {event.frames.first, open.next - 1});
  const FrameRange reserved{open.next, std::min(event.frames.last, waits_until)};
  if (recorder_ != nullptr && can_reserve(reserved, now)) {
    promised_to_ = std::max(promised_to_, reserved.last);
    open.recording = recorder_->begin(event);
  } else if (recorder_ != nullptr) {
    event.unsaved_because =
        "the ring was full of earlier events still being saved: use a larger ring or a faster disk";
  }
  if (!event.is_summoned()) open.fired = frame;
  open.event = std::move(event);
  return open;
}

bool EventTracker::join(const Event& event, FrameNumber now) {
  if (!event.happening) return false;
  const FrameNumber frame = event.trigger.number;
  for (Open& open : open_) {
    FrameRange& frames = open.event.frames;
    const FrameNumber last = std::max(frames.last, frame + event.policy->post);
    if (open.event.happening != event.happening || !open.recording || frame < frames.first ||
        last - frames.first >= open.event.policy->max_length ||
        (last > frames.last && !can_reserve({open.next, last}, now)))
      continue;
    frames.last = last;
    promised_to_ = std::max(promised_to_, last);
    if (!event.is_summoned()) open.fired = frame;
    for (Cause cause : event.causes) {
      cause.reason += fmt::format(", at frame {}", frame);
      open.event.causes.push_back(std::move(cause));
    }
    return true;
  }
  return event.is_summoned() && std::ranges::any_of(closed_, [&](const Closed& closed) {
           return closed.happening == event.happening && closed.frames.first <= frame &&
                  frame <= closed.frames.last;
         });
}

void EventTracker::advance(FrameNumber now, std::span<const Run> runs) {
  std::erase_if(open_, [&](Open& open) {
    Event& event = open.event;
    const auto may_grow = [&] {
      return event.policy->extend && event.end_reason == EndReason::post;
    };
    const auto own = [&](const Run& run) { return run.start == open.fired; };
    if (may_grow() &&
        std::ranges::any_of(runs, [&](const Run& run) { return own(run) && run.is_true; }))
      extend(open, now);
    if (event.policy->streams) stream(open, now);
    pass_frames(open);
    // A run may pause for longer than `post` and then go on.
    if (now < event.frames.last || (may_grow() && std::ranges::any_of(runs, own))) return false;
    close(open);
    return true;
  });
  if (recorder_ != nullptr && recorder_->unfinished() > 0)
    recorder_->set_crowded(history_.held_slots() + std::max(promised_to_, now) - now > budget_ / 2);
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

bool EventTracker::has_summoned() const {
  return std::ranges::any_of(open_, [](const Open& open) { return !open.fired; });
}

void EventTracker::close_summoned() {
  std::erase_if(open_, [this](Open& open) {
    if (!open.fired) close(open);
    return !open.fired;
  });
}

bool EventTracker::can_reserve(FrameRange frames, FrameNumber now) const {
  // Overlapping events share slots, so only frames that nobody holds yet cost any.
  const auto unheld = std::ranges::count_if(
      history_.frames({frames.first, std::min(frames.last, now)}),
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

void EventTracker::stream(Open& open, FrameNumber now) {
  Event& event = open.event;
  if (!open.recording || can_reserve({open.next, std::min(now, event.frames.last)}, now)) return;
  event.frames.last = open.next - 1;
  event.end_reason = EndReason::ring_full;
}

void EventTracker::pass_frames(Open& open) {
  for (const auto& [number, slot, time] : history_.frames({open.next, open.event.frames.last})) {
    add_missing(open.event, {open.next, number - 1});
    open.next = number + 1;
    if (!open.recording) continue;
    history_.hold(slot);
    open.recording->add(slot);
  }
}

void EventTracker::close(Open& open) {
  Event& event = open.event;
  add_missing(event, {open.next, event.frames.last});
  if (event.happening) closed_.push_back({event.happening, event.frames});
  if (open.recording) {
    open.recording->close(std::move(event));
  } else {
    report_(std::move(event));
  }
}

}  // namespace camtrig
