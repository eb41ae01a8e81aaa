#include "pipeline/errands.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace camtrig {

void Errands::note_frame(const FrameStamp& stamp) {
  newest_ = stamp;
  for (Trigger& trigger : triggers_) trigger.answer.set_value(stamp.number);
  triggers_.clear();
  for (const auto& policy : takes_)
    member_.open(
        {.policy = policy,
         .trigger = stamp,
         .causes = {{manual_cause, fmt::format("{} frames asked for", policy->post + 1)}}});
  takes_.clear();
}

bool Errands::notice_stall(bool source_has_ended) {
  // A source may take a moment over its first frame.
  const Clock::time_point now = Clock::now() - std::chrono::seconds(newest_ ? 0 : 2);
  const auto is_overdue = [&](const Trigger& trigger) {
    return source_has_ended || trigger.deadline < now;
  };
  if (std::ranges::none_of(triggers_, is_overdue)) return false;
  if (newest_) member_.fire_late(*newest_);
  for (Trigger& trigger : std::exchange(triggers_, {})) {
    if (newest_) {
      trigger.answer.set_value(newest_->number);
    } else {
      trigger.answer.set_exception(std::make_exception_ptr(
          Error("the camera has sent no frame yet, so there is nothing to record")));
    }
  }
  return newest_.has_value();
}

}  // namespace camtrig
