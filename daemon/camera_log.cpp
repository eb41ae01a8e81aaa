#include "daemon/camera_log.hpp"

#include <spdlog/spdlog.h>

#include "capture/sidecar.hpp"

namespace camtrig {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe(const Event& event) {
  std::string text = fmt::format("frame {}:", event.trigger.number);
  for (const Cause& cause : event.causes)
    text += fmt::format(" {} ({}),", cause.rule, cause.reason);
  text += fmt::format(" frames {} to {}", event.frames.first, event.frames.last);
  std::int64_t missing = 0;
  for (const FrameRange& range : event.missing) missing += range.count();
  if (missing > 0) text += fmt::format(", {} MISSING", missing);
  if (!event.ended_naturally())
    text +=
        fmt::format(", cut short ({})", end_reason_names.at(static_cast<int>(event.end_reason)));
  if (!event.unsaved_because.empty()) return text + ", NOT SAVED: " + event.unsaved_because;
  return event.path.empty() ? text : text + ", saved as " + event.path.string();
}

CameraLog::CameraLog(std::string camera, const Pipeline::Facts& facts)
    : camera_(std::move(camera)) {
  const FrameLayout& layout = facts.source.layout;
  spdlog::info("{}: {}, {}x{}, {} bit, {:g} fps, on the {}", camera_, facts.source.description,
               layout.width, layout.height, layout.bits, facts.source.fps,
               facts.backend_description);
  spdlog::info("{}: a ring of {} frames ({}) has room for {} waiting to be saved", camera_,
               facts.ring_frames, config::size_text(static_cast<double>(facts.ring_bytes)),
               counted(facts.events_that_fit, "event"));
}

void CameraLog::write(const Notice& notice) {
  if (const auto* event = std::get_if<Event>(&notice)) {
    const auto level = event->complete() ? spdlog::level::info : spdlog::level::warn;
    spdlog::log(event->unsaved_because.empty() ? level : spdlog::level::err, "{}: event at {}",
                camera_, describe(*event));
  } else if (const auto* outage = std::get_if<Outage>(&notice)) {
    if (untold_ && untold_->cause != outage->cause) flush_outages(true);
    if (!untold_) untold_ = *outage;
    untold_->frames.last = outage->frames.last;
    untold_->to = outage->to;
    untold_frames_ += outage->frames.count();
  } else {
    write_state(std::get<StateChange>(notice));
  }
}

void CameraLog::flush_outages(bool now) {
  const auto time = std::chrono::steady_clock::now();
  if (!untold_ || (!now && time < quiet_until_)) return;
  spdlog::error("{}: lost {} of frames {} to {} ({}), between {} and {}", camera_, untold_frames_,
                untold_->frames.first, untold_->frames.last,
                loss_cause_names.at(static_cast<int>(untold_->cause)), utc_text(untold_->from),
                utc_text(untold_->to));
  untold_.reset();
  untold_frames_ = 0;
  quiet_until_ = time + std::chrono::seconds(1);
}

void CameraLog::write_state(const StateChange& change) {
  const auto say = [&](spdlog::level::level_enum level, const std::string& what) {
    spdlog::log(level, "{}: from frame {}, {}", camera_, change.frame, what);
  };
  using enum spdlog::level::level_enum;
  switch (change.state) {
    case State::learning:
      say(info, "learning the background; a rule cannot fire until it has one");
      break;
    case State::armed: say(info, "armed"); break;
    case State::disarmed: say(warn, "disarmed"); break;
    case State::no_rule: say(warn, "no rule is enabled, so nothing can trigger"); break;
    case State::stuck:
      say(warn, fmt::format("rule {} is stuck true, and cannot fire until it turns false",
                            change.detail));
      break;
    case State::ended: say(info, "the source has ended"); break;
    case State::failed: say(err, "stopped: " + change.detail); break;
  }
}

}  // namespace camtrig
