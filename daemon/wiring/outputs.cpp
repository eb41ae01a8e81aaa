#include "daemon/wiring/outputs.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "daemon/wiring/open_setting.hpp"

namespace camtrig::wiring {
namespace {

constexpr std::size_t most_alarms = 32;
constexpr std::string_view stopped = "stopped";

void put(Datagram::Text& field, std::string_view text) { text.copy(field.data(), field.size()); }

std::string_view first_to_fire(const FrameReport& frame) {
  for (std::size_t i = 0; i < frame.rules.size(); ++i)
    if (frame.verdicts[i].run_fired && frame.verdicts[i].run_start == frame.stamp.number)
      return frame.rules[i].name;
  return manual_cause;
}

}  // namespace

Outputs::Outputs(const CameraSettings& camera, const Gpio& gpio)
    : camera_(camera.name),
      settings_(camera.wiring.output),
      patience_(settings_.timeout),
      alarm_held_until_(settings_.alarms.size()) {
  const std::string prefix = camera.prefix() + "output.";
  if (settings_.alarms.size() > most_alarms ||
      settings_.alarm_lines.size() > settings_.alarms.size())
    throw UsageError("{}alarms must name a rule for each of alarm_lines, and at most {}", prefix,
                     most_alarms);
  if (settings_.udp)
    udp_ = open_setting(prefix + "udp", *settings_.udp, [](const std::string& address) {
      return std::make_unique<UdpSender>(address);
    });
  const auto open_line = [&](const char* key, const std::optional<std::string>& name) {
    return name ? open_setting(prefix + key, *name, gpio.output) : OutputLine();
  };
  trigger_line_ = open_line("trigger_line", settings_.trigger_line);
  ready_line_ = open_line("ready_line", settings_.ready_line);
  heartbeat_line_ = open_line("heartbeat_line", settings_.heartbeat_line);
  for (const std::string& name : settings_.alarm_lines)
    alarm_lines_.push_back(open_line("alarm_lines", name));
  keeper_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
}

Outputs::~Outputs() {
  keeper_.request_stop();
  bell_.ring();
  keeper_.join();
  publish(stopped, 0);
  set(heartbeat_line_, false);
  set(trigger_line_, false);
}

void Outputs::observe(const FrameReport& frame) {
  const std::int64_t gap = frame.stamp.number - frame_.exchange(frame.stamp.number) - 1;
  if (gap > 0) lost_ += gap;
  if (frame.fires) signal_event(frame);

  const std::uint32_t alarms = alarms_in(frame);
  const bool changed = alarms != alarms_ || frame.state != state_;
  if (changed) {
    risen_alarms_ |= alarms;
    alarms_ = alarms;
    state_ = frame.state;
  }
  if (changed || (gap > 0 && ready_) || (frame.fires && trigger_line_)) bell_.ring();
}

void Outputs::signal_event(const FrameReport& frame) {
  // An event during a pulse shares it.
  if (trigger_line_ && pulse_end_.load() == Clock::time_point::max()) {
    set(trigger_line_, true);
    pulse_end_ = Clock::now() + settings_.pulse;
  }
  send({.kind = Datagram::Kind::event,
        .sequence = ++events_,
        .alarms = alarms_in(frame),
        .time = frame.stamp.time.time_since_epoch().count()},
       first_to_fire(frame));
}

std::uint32_t Outputs::alarms_in(const FrameReport& frame) const {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < frame.rules.size(); ++i) {
    if (frame.rules[i].action != Action::alarm || !frame.verdicts[i].run_start) continue;
    for (std::size_t bit = 0; bit < settings_.alarms.size(); ++bit)
      if (settings_.alarms[bit] == any_alarm || settings_.alarms[bit] == frame.rules[i].name)
        bits |= 1U << bit;
  }
  return bits;
}

void Outputs::set_rate(double fps) {
  patience_ = settings_.timeout +
              std::chrono::round<Clock::duration>(std::chrono::duration<double>(1 / fps));
}

void Outputs::note(const Notice& notice) {
  if (const auto* event = std::get_if<Event>(&notice)) unsaved_ += !event->unsaved_because.empty();
  // A notice may be stale, so only a frame makes the camera ready.
  const auto* change = std::get_if<StateChange>(&notice);
  if (change == nullptr || change->state == State::armed || change->frame <= frame_) return;
  state_ = change->state;
  bell_.ring();
}

void Outputs::note_stop() {
  stopped_ = true;
  bell_.ring();
}

void Outputs::keep(const std::stop_token& stop) {
  Readiness readiness;
  std::string_view told;
  std::uint32_t told_alarms = 0;
  bool beat = false;
  for (Clock::time_point next_beat; !stop.stop_requested();) {
    const Clock::time_point now = Clock::now();
    const Clock::time_point pulse_end = end_pulse(now);
    const std::string_view condition =
        stopped_ ? stopped : readiness.judge({state_, frame_, lost_, faults_, patience_}, now);
    const std::uint32_t alarms = held_alarms(now);
    const bool due = now >= next_beat;
    if (due || condition != told || alarms != told_alarms) publish(condition, alarms);
    if (due) {
      beat = ready_ && !beat;
      set(heartbeat_line_, beat);
      next_beat = now + settings_.period;
    }
    if (condition != told && condition == Readiness::faulty)
      spdlog::error("{}: not ready, since an input or output fails: check its route or its chip",
                    camera_);
    told = condition;
    told_alarms = alarms;
    bell_.wait(std::min(next_beat, pulse_end) - Clock::now());
  }
}

Outputs::Clock::time_point Outputs::end_pulse(Clock::time_point now) {
  if (const Clock::time_point end = pulse_end_; now < end) return end;
  set(trigger_line_, false);
  return pulse_end_ = Clock::time_point::max();
}

/// An alarm stays for at least a period, so that a PLC sees one of a single frame.
std::uint32_t Outputs::held_alarms(Clock::time_point now) {
  const std::uint32_t risen = risen_alarms_.exchange(0);
  std::uint32_t bits = alarms_;
  for (std::size_t bit = 0; bit < alarm_held_until_.size(); ++bit) {
    if ((risen >> bit & 1U) != 0) alarm_held_until_[bit] = now + settings_.period;
    if (now < alarm_held_until_[bit]) bits |= 1U << bit;
  }
  return bits;
}

void Outputs::publish(std::string_view condition, std::uint32_t alarms) {
  ready_ = condition == Readiness::ready;
  set(ready_line_, ready_);
  for (std::size_t bit = 0; bit < alarm_lines_.size(); ++bit)
    set(alarm_lines_[bit], (alarms >> bit & 1U) != 0);
  send({.kind = Datagram::Kind::status,
        .sequence = ++statuses_,
        .alarms = alarms,
        .time = UtcTime(std::chrono::system_clock::now()).time_since_epoch().count()},
       condition);
}

void Outputs::set(const OutputLine& line, bool active) {
  if (line && !line(active)) note_fault();
}

void Outputs::send(Datagram datagram, std::string_view detail) {
  if (!udp_) return;
  datagram.ready = ready_ ? 1 : 0;
  datagram.frame = frame_.load();
  datagram.events = events_.load();
  datagram.lost = static_cast<std::uint32_t>(lost_);
  datagram.unsaved = unsaved_.load();
  datagram.period = static_cast<std::uint32_t>(settings_.period.count());
  put(datagram.camera, camera_);
  put(datagram.detail, detail);
  if (!udp_->send(std::as_bytes(std::span(&datagram, 1)))) note_fault();
}

}  // namespace camtrig::wiring
