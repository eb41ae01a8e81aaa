#include "pipeline/group_member.hpp"

#include <algorithm>

namespace camtrig {
namespace {

/// How long after a frame is due a summoned recording gives up on it.
constexpr std::chrono::seconds patience(2);

}  // namespace

GroupMember::GroupMember(std::shared_ptr<Group> group, const Tuning& tuning, double fps,
                         const History& history, EventTracker& events, Noticeboard& board)
    : group_(std::move(group)),
      tuning_(tuning),
      fps_(fps),
      history_(history),
      events_(events),
      board_(board),
      inbox_(tuning.policy->camera) {
  group_->enrol(inbox_);
}

GroupMember::~GroupMember() { group_->withdraw(inbox_); }

void GroupMember::note_frame(const FrameStamp& stamp) {
  newest_ = stamp;
  stalled_since_.reset();
  answer_due();
}

void GroupMember::fire(Event event) {
  event.happening = group_->report({event.policy->camera, event.trigger.time,
                                    time_of(event.policy->post + 1), event.causes, &inbox_});
  // A recording cannot grow at its start, so an earlier sighting of the same must open it.
  answer_due();
  open(std::move(event));
}

void GroupMember::fire_late(const FrameStamp& stamp) {
  const std::string& camera = tuning_.policy->camera;
  Event event{.policy = tuning_.policy,
              .trigger = stamp,
              .causes = {{.rule = manual_cause, .reason = manual_reason, .camera = camera}}};
  if (!retired_) return fire(std::move(event));
  salvage(std::move(event));
}

bool GroupMember::notice_stall() {
  group_->collect(inbox_, waiting_);
  if (waiting_.empty() && !events_.has_summoned()) return false;
  if (!stalled_since_) stalled_since_ = Clock::now();
  if (Clock::now() - *stalled_since_ < patience + time_of(1)) return false;
  events_.close_summoned();
  salvage_waiting();
  stalled_since_.reset();
  return true;
}

void GroupMember::retire() {
  retired_ = true;
  group_->withdraw(inbox_);
  salvage_waiting();
}

void GroupMember::salvage_waiting() {
  group_->collect(inbox_, waiting_);
  for (Summons& summons : std::exchange(waiting_, {})) salvage(event_for(std::move(summons)));
}

void GroupMember::salvage(Event event) {
  if (events_.join(event, newest_.number)) return;
  ++board_.events;
  events_.salvage(std::move(event), newest_.number);
}

void GroupMember::answer_due() {
  group_->collect(inbox_, waiting_);
  while (!waiting_.empty()) {
    const auto earliest = std::ranges::min_element(waiting_, {}, &Summons::instant);
    if (earliest->instant > newest_.time) return;
    open(event_for(std::move(*earliest)));
    waiting_.erase(earliest);
  }
}

Event GroupMember::event_for(Summons summons) const {
  return {.policy = tuning_.policy,
          .trigger = history_.nearest(summons.instant, fps_),
          .causes = std::move(summons.causes),
          .happening = std::move(summons.happening)};
}

void GroupMember::open(Event event) {
  if (events_.join(event, newest_.number)) return;
  ++board_.events;
  events_.open(std::move(event), newest_.number);
}

std::chrono::nanoseconds GroupMember::time_of(std::int64_t frames) const {
  // Capped, since the slowest rates would overflow.
  const double seconds = std::min(static_cast<double>(frames) / fps_, 1e9);
  return std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace camtrig
