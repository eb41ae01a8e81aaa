#include "daemon/rig/camera_log.hpp"

#include <spdlog/spdlog.h>

#include "capture/sidecar.hpp"

namespace camtrig {

std::string describe(const Event& event) {
  std::string text = fmt::format("frame {}:", event.trigger.number);
  for (const Cause& cause : event.causes)
    text += fmt::format(
        " {}{} ({}),",
        cause.camera.empty() || cause.camera == event.policy->camera ? "" : cause.camera + "'s ",
        cause.rule, cause.reason);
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

std::string describe(const Alarm& alarm) {
  if (!alarm.raised) return fmt::format("frame {}: {} is back to normal", alarm.frame, alarm.rule);
  return fmt::format("frame {}: ALARM from {} ({})", alarm.frame, alarm.rule, alarm.reason);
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
  write_device(facts.source.device);
  for (const std::string& caveat : facts.caveats) spdlog::warn("{}: {}", camera_, caveat);
}

void CameraLog::write(const Notice& notice) {
  if (const auto* event = std::get_if<Event>(&notice)) {
    const auto level = event->complete() ? spdlog::level::info : spdlog::level::warn;
    spdlog::log(event->unsaved_because.empty() ? level : spdlog::level::err, "{}: event at {}",
                camera_, describe(*event));
  } else if (const auto* outage = std::get_if<Outage>(&notice)) {
    write_outage(*outage);
  } else if (const auto* alarm = std::get_if<Alarm>(&notice)) {
    write_alarm(*alarm);
  } else {
    write_state(std::get<StateChange>(notice));
  }
}

void CameraLog::flush(bool now) {
  const auto time = std::chrono::steady_clock::now();
  if (!now && time < quiet_until_) return;
  quiet_until_ = time + std::chrono::seconds(1);
  for (const auto& [rule, untold] : std::exchange(untold_alarms_, {}))
    spdlog::warn("{}: after {} in quick succession, {}", camera_, counted(untold.second, "change"),
                 describe(untold.first));
  alarms_told_ = 0;
  if (!untold_) return;
  spdlog::error("{}: lost {} of frames {} to {} ({}), between {} and {}", camera_, untold_frames_,
                untold_->frames.first, untold_->frames.last,
                loss_cause_names.at(static_cast<int>(untold_->cause)), utc_text(untold_->from),
                utc_text(untold_->to));
  untold_.reset();
  untold_frames_ = 0;
}

void CameraLog::write_device(const config::SharedValues& device) const {
  if (!device) return;
  std::string text;
  for (const auto& [key, value] : *device)
    text += fmt::format(" {}={}", key, config::to_text(value));
  spdlog::info("{}: the camera reports{}", camera_, text);
}

void CameraLog::write_outage(const Outage& outage) {
  if (outage.frames.count() == 0) {
    spdlog::error("{}: outage before frame {}: blind for {:.3f} s, between {} and {}", camera_,
                  outage.frames.first,
                  std::chrono::duration<double>(outage.to - outage.from).count(),
                  utc_text(outage.from), utc_text(outage.to));
    return write_device(outage.device);
  }
  if (untold_ && untold_->cause != outage.cause) flush(true);
  if (!untold_) untold_ = outage;
  untold_->frames.last = outage.frames.last;
  untold_->to = outage.to;
  untold_frames_ += outage.frames.count();
}

void CameraLog::write_alarm(const Alarm& alarm) {
  constexpr int most_a_second = 10;
  if (++alarms_told_ <= most_a_second) {
    spdlog::log(alarm.raised ? spdlog::level::warn : spdlog::level::info, "{}: {}", camera_,
                describe(alarm));
    return;
  }
  auto& [latest, changes] = untold_alarms_[alarm.rule];
  latest = alarm;
  ++changes;
}

void CameraLog::write_state(const StateChange& change) {
  const auto say = [&](spdlog::level::level_enum level, const std::string& what) {
    spdlog::log(level, "{}: from frame {}, {}", camera_, change.frame, what);
  };
  using enum spdlog::level::level_enum;
  switch (change.state) {
    case State::starting: say(info, change.detail); break;
    case State::learning:
      say(info, "learning the background; a rule cannot fire until it has one");
      break;
    case State::armed: say(info, "armed"); break;
    case State::disarmed: say(warn, "disarmed"); break;
    case State::no_rule: say(warn, "no enabled rule records, so nothing can trigger"); break;
    case State::spent:
      say(warn, "every rule has made its max_events, so nothing can trigger");
      break;
    case State::stuck:
      say(warn, fmt::format("rule {} is stuck true, and cannot fire until it turns false",
                            change.detail));
      break;
    case State::hung: say(err, "the analysis hangs, so nothing can trigger"); break;
    case State::lost: say(err, "lost, and being reconnected: " + change.detail); break;
    case State::ended: say(info, "the source has ended"); break;
    case State::failed: say(err, "stopped: " + change.detail); break;
  }
}

}  // namespace camtrig
