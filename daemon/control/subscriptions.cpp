#include "daemon/control/subscriptions.hpp"

#include <algorithm>
#include <cmath>

#include "daemon/control/messages.hpp"
#include "daemon/control/pictures.hpp"

namespace camtrig::control {
namespace {

constexpr std::chrono::milliseconds least_interval(25);
/// Past this many pictures, histograms are skipped.
constexpr std::size_t most_waiting = 8;

void tell(const Call& call, v1::Reply& reply) {
  reply.set_id(call.request.id());
  call.peer->tell(reply.SerializeAsString());
}

void tell_readings(const Call& call, const std::string& camera, const ReadingsSummary& summary) {
  v1::Reply reply;
  *reply.mutable_readings() = readings_message(camera, summary);
  tell(call, reply);
}

void send_histograms(Session& session, std::vector<Call> calls) {
  if (session.painter().waiting() > most_waiting) return;
  session.painter().post([&session, calls = std::move(calls)] {
    const std::shared_ptr<const FrameCopy> frame = copy_frame(session);
    if (!frame) return;
    v1::Reply reply;
    *reply.mutable_histogram() =
        histogram_message(*frame, {.region = frame->layout.whole(), .bins = usual_bins});
    for (const Call& call : calls) tell(call, reply);
  });
}

}  // namespace

bool Subscriptions::Subscriber::wants_updates() const {
  return wants().status() || wants().readings() || wants().histograms();
}

bool Subscriptions::Subscriber::follows(const std::string& camera) const {
  return camera.empty() || call.request.camera().empty() || call.request.camera() == camera;
}

void Subscriptions::add(const Call& call) {
  const v1::Subscribe& wants = call.request.subscribe();
  const double seconds = wants.interval_seconds() == 0 ? 0.2 : wants.interval_seconds();
  if (!std::isfinite(seconds) || seconds < 0 || seconds > 3600)
    throw UsageError("an interval of {} s: use up to 3600", seconds);
  std::erase_if(subscribers_,
                [&](const Subscriber& known) { return known.call.peer == call.peer; });
  const auto interval = std::chrono::round<Clock::duration>(std::chrono::duration<double>(seconds));
  const Subscriber subscriber{call, std::max<Clock::duration>(interval, least_interval)};
  const bool wants_any = wants.events() || wants.journal() || subscriber.wants_updates();
  call.peer->set_subscribed(wants_any);
  if (wants_any) subscribers_.push_back(subscriber);
}

void Subscriptions::note_event(const v1::Event& event) {
  v1::Reply reply;
  *reply.mutable_event() = event;
  for (const Subscriber& subscriber : subscribers_)
    if (subscriber.wants().events() && subscriber.follows(event.camera()))
      tell(subscriber.call, reply);
}

void Subscriptions::note_entry(const v1::JournalEntry& entry) {
  v1::Reply reply;
  *reply.mutable_entry() = entry;
  for (const Subscriber& subscriber : subscribers_)
    if (subscriber.wants().journal() && subscriber.follows(entry.camera()))
      tell(subscriber.call, reply);
}

void Subscriptions::note_readings(const std::string& camera, const ReadingsSummary& readings) {
  for (Subscriber& subscriber : subscribers_) {
    if (!subscriber.wants().readings() || !subscriber.follows(camera)) continue;
    const auto [unsent, is_first] = subscriber.unsent.try_emplace(camera, readings);
    if (!is_first && !unsent->second.merge(readings))
      tell_readings(subscriber.call, camera, std::exchange(unsent->second, readings));
  }
}

void Subscriptions::tend(const Rig& rig, const StatusFor& status_for) {
  std::erase_if(subscribers_, [](const Subscriber& known) { return known.call.peer->is_gone(); });
  const Clock::time_point now = Clock::now();
  // In rounds, so that many subscribers share one status, and seldom hold up a request.
  if (now < next_round_) return;
  next_round_ = now + least_interval;
  std::map<const Camera*, std::vector<Call>> histograms;
  // Most are sent the same, and making it takes longer than sending it.
  std::map<std::pair<std::string, Rights>, v1::Reply> statuses;
  for (Subscriber& subscriber : subscribers_) {
    const Call& call = subscriber.call;
    if (now < subscriber.due || call.peer->is_behind()) continue;
    subscriber.due = std::max(subscriber.due, now - subscriber.interval / 2) + subscriber.interval;
    for (const auto& [camera, summary] : std::exchange(subscriber.unsent, {}))
      tell_readings(call, camera, summary);
    if (subscriber.wants().status()) {
      v1::Reply& reply = statuses[{call.request.camera(), call.rights}];
      if (!reply.has_status()) *reply.mutable_status() = status_for(call);
      tell(call, reply);
    }
    for (const Camera& camera : rig.cameras())
      if (subscriber.wants().histograms() && subscriber.follows(camera.name()) && camera.is_open())
        histograms[&camera].push_back(call);
  }
  for (auto& [camera, calls] : histograms) send_histograms(camera->session(), std::move(calls));
}

Subscriptions::Clock::time_point Subscriptions::next_due() const {
  Clock::time_point due = Clock::time_point::max();
  for (const Subscriber& subscriber : subscribers_)
    if (subscriber.wants_updates()) due = std::min(due, subscriber.due);
  return std::max(due, next_round_);
}

}  // namespace camtrig::control
