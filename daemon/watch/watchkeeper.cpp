#include "daemon/watch/watchkeeper.hpp"

#include <spdlog/spdlog.h>

#include "capture/sidecar.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/messages.hpp"
#include "daemon/watch/journal.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;
using Entry = v1::JournalEntry;

/// An alarm or a loss that comes back sooner is the same one.
constexpr auto time_to_settle = 2s;

UtcTime now() { return std::chrono::system_clock::now(); }

Entry make_entry(Entry::Kind kind, const std::string& camera, const std::string& name,
                 const std::string& reason, UtcTime from) {
  Entry entry;
  entry.set_kind(kind);
  entry.set_camera(camera);
  entry.set_name(name);
  entry.set_reason(control::valid_utf8(reason));
  entry.set_time(utc_text(from));
  return entry;
}

/// A rule's alarms are in the camera's log already, with their frames.
void log_alarm(const Entry& entry) {
  if (entry.kind() != Entry::ALARM || entry.name().starts_with("rule.")) return;
  const std::string subject = entry.camera().empty() ? "" : entry.camera() + ": ";
  if (entry.has_until()) return spdlog::info("{}alarm {} is over", subject, entry.name());
  spdlog::warn("{}alarm {}: {}", subject, entry.name(), entry.reason());
}

}  // namespace

void Watchkeeper::note_downtime(UtcTime since) {
  Entry entry =
      make_entry(Entry::BLIND, "", downtime_name, "it was stopped, or the machine was off", since);
  entry.set_until(utc_text(now()));
  tell_(entry);
}

void Watchkeeper::note(const std::string& camera, const Notice& notice) {
  if (const auto* event = std::get_if<Event>(&notice)) {
    if (!event->unsaved_because.empty()) note_unsaved(camera, *event);
  } else if (const auto* outage = std::get_if<Outage>(&notice)) {
    // Without frames it is the time in which the camera was `lost`.
    if (outage->frames.count() > 0) note_loss(camera, *outage);
  } else if (const auto* alarm = std::get_if<Alarm>(&notice)) {
    if (alarm->raised) note_alarm(camera, "rule." + alarm->rule, alarm->reason);
  } else {
    note_state(camera, std::get<StateChange>(notice));
  }
}

void Watchkeeper::note_alarms(const std::string& camera,
                              const std::map<std::string, std::string>& alarms) {
  for (const auto& [name, reason] : alarms) note_alarm(camera, name, reason);
}

void Watchkeeper::note_alarm(const std::string& camera, const std::string& name,
                             const std::string& reason) {
  Span& span = open({Entry::ALARM, camera, name}, reason, now());
  span.entry.set_reason(control::valid_utf8(reason));
  span.last = now();
  span.ends = Clock::now() + time_to_settle;
}

void Watchkeeper::note_state(const std::string& camera, const StateChange& change) {
  const std::string state = state_names.at(static_cast<int>(change.state));
  end_if([&](const Span& span) {
    return span.ends == Clock::time_point::max() && span.entry.camera() == camera &&
           span.entry.name() != state;
  });
  if (change.state != State::armed)
    open({Entry::BLIND, camera, state},
         fmt::format("from frame {}{}{}", change.frame, change.detail.empty() ? "" : ": ",
                     change.detail),
         now());
}

void Watchkeeper::note_loss(const std::string& camera, const Outage& outage) {
  const char* cause = loss_cause_names.at(static_cast<int>(outage.cause));
  Span& span = open({Entry::BLIND, camera, "frames_lost"},
                    fmt::format("from frame {} ({})", outage.frames.first, cause), outage.from);
  if (span.frames == 0) span.first_frame = outage.frames.first;
  span.frames += outage.frames.count();
  span.entry.set_reason(fmt::format("{} of frames {} to {} ({})", span.frames, span.first_frame,
                                    outage.frames.last, cause));
  span.last = outage.to;
  span.ends = Clock::now() + time_to_settle;
}

void Watchkeeper::note_unsaved(const std::string& camera, const Event& event) {
  Entry entry = make_entry(Entry::UNSAVED, camera, event.causes.front().rule, event.unsaved_because,
                           event.trigger.time);
  entry.set_until(entry.time());
  *entry.mutable_event() = control::event_message(event);
  tell_(entry);
}

Watchkeeper::Span& Watchkeeper::open(const Key& key, const std::string& reason, UtcTime from) {
  const auto [span, is_new] = spans_.try_emplace(key);
  if (is_new) {
    const auto& [kind, camera, name] = key;
    span->second.entry = make_entry(kind, camera, name, reason, from);
    log_alarm(span->second.entry);
    tell_(span->second.entry);
  }
  return span->second;
}

void Watchkeeper::end_if(const std::function<bool(const Span&)>& is_over) {
  std::erase_if(spans_, [&](const auto& item) {
    if (!is_over(item.second)) return false;
    Span span = item.second;
    span.entry.set_until(utc_text(span.ends == Clock::time_point::max() ? now() : span.last));
    if (span.ends < Clock::now()) log_alarm(span.entry);
    tell_(span.entry);
    return true;
  });
}

void Watchkeeper::tend() {
  end_if([time = Clock::now()](const Span& span) { return span.ends < time; });
}

void Watchkeeper::end_all() {
  end_if([](const Span& /*span*/) { return true; });
}

}  // namespace camtrig
