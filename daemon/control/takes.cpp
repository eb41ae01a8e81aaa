#include "daemon/control/takes.hpp"

#include <spdlog/spdlog.h>

#include <cmath>

namespace camtrig::control {
namespace {

constexpr std::int64_t most_frames = 200'000'000;
constexpr std::size_t most_recordings = 64;

std::optional<Pipeline::Moment> moment_of(const v1::Trigger& trigger) {
  if (trigger.has_frame()) return trigger.frame();
  if (trigger.when_case() == v1::Trigger::WHEN_NOT_SET) return std::nullopt;
  using Seconds = std::chrono::duration<double>;
  const double now = Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
  const double instant =
      trigger.has_seconds_ago() ? now - trigger.seconds_ago() : trigger.unix_seconds();
  // A second's grace, for a client whose clock is ahead.
  if (std::isnan(instant) || instant < 0 || instant > now + 1)
    throw UsageError("a trigger's instant must be in the past");
  return UtcTime(std::chrono::round<UtcTime::duration>(Seconds(instant)));
}

/// Answers with the event's frame, which `act` may wait for.
void answer_trigger(const Call& call, Session& session, std::function<FrameNumber()> act) {
  session.errands().post([call, &session, act = std::move(act)] {
    call.answer_with([&](v1::Reply& reply) {
      const FrameNumber frame = act();
      spdlog::info("{}: at frame {}, triggered by {}", session.camera(), frame, call.who());
      reply.mutable_triggered()->set_camera(session.camera());
      reply.mutable_triggered()->set_frame(frame);
    });
  });
}

[[noreturn]] void refuse_as_stopped(const std::string& camera) {
  throw Unavailable("camera {} has stopped, so there is no frame to record", camera);
}

}  // namespace

void Takes::trigger(const Call& call, const Camera& camera) {
  Session& session = camera.session();
  Pipeline& pipeline = session.pipeline();
  const std::optional<Pipeline::Moment> moment = moment_of(call.request.trigger());
  if (!moment)
    return answer_trigger(call, session,
                          [frame = pipeline.trigger().share()] { return frame.get(); });

  const FrameNumber newest = camera.status().next_frame - 1;
  if (const auto* frame = std::get_if<FrameNumber>(&*moment); frame != nullptr && *frame > newest)
    throw UsageError("frame {} is yet to come: the newest is {}", *frame, newest);
  answer_trigger(call, session, [&pipeline, moment, newest, prefix = camera.settings().prefix()] {
    if (const std::optional<FrameNumber> frame = pipeline.trigger_at(*moment)) return *frame;
    throw Refusal(v1::Error::NOT_FOUND,
                  "that has left the ring, which keeps `pre` and `lag` before the newest frame, "
                  "{}: raise {}lag to trigger later",
                  newest, prefix);
  });
}

void Takes::record(const Call& call, const Camera& camera) {
  const std::int64_t frames = call.request.record().frames();
  if (frames < 1 || frames > most_frames)
    throw UsageError("a recording of {} frames: ask for 1 to {}", frames, most_frames);
  if (const Status status = camera.status(); status.state == State::lost)
    throw Unavailable("camera {} is away: {}", camera.name(), status.detail);
  if (camera.has_ended()) refuse_as_stopped(camera.name());
  if (recordings_.size() >= most_recordings)
    throw Unavailable("{} recordings are under way already", most_recordings);
  recordings_.push_back({call, camera.session().pipeline().record(frames)});
  spdlog::info("{}: recording {} for {}", camera.name(), counted(frames, "frame"), call.who());
}

void Takes::note_event(const Event& event, const v1::Event& message) {
  recordings_.remove_if([&](const Recording& recording) {
    if (recording.policy != event.policy) return false;
    recording.call.answer_with([&](v1::Reply& reply) { *reply.mutable_event() = message; });
    return true;
  });
}

void Takes::note_end(const std::string& camera) {
  recordings_.remove_if([&](const Recording& recording) {
    if (recording.policy->camera != camera) return false;
    recording.call.answer_with([&](v1::Reply& /*reply*/) { refuse_as_stopped(camera); });
    return true;
  });
}

}  // namespace camtrig::control
