#include "daemon/control/takes.hpp"

#include <spdlog/spdlog.h>

#include <cmath>

namespace camtrig::control {
namespace {

using namespace std::chrono_literals;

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

void answer_trigger(const Call& call, const std::string& camera, v1::Reply& reply,
                    FrameNumber frame) {
  spdlog::info("{}: at frame {}, triggered by {}", camera, frame, call.who());
  reply.mutable_triggered()->set_camera(camera);
  reply.mutable_triggered()->set_frame(frame);
}

}  // namespace

Pipeline& pipeline_of(const Camera& camera) {
  if (camera.pipeline() == nullptr || camera.status().state == State::starting)
    throw Refusal(v1::Error::UNAVAILABLE, "camera {} is not open now; `camtrig status` says why",
                  camera.name());
  return *camera.pipeline();
}

void Takes::trigger(const Call& call, const Camera& camera) {
  Pipeline& pipeline = pipeline_of(camera);
  const std::optional<Pipeline::Moment> moment = moment_of(call.request.trigger());
  if (!moment) return triggers_.push_back({call, camera.name(), pipeline.trigger()});

  const FrameNumber next = camera.status().next_frame;
  if (const auto* frame = std::get_if<FrameNumber>(&*moment); frame != nullptr && *frame >= next)
    throw UsageError("frame {} is yet to come: the newest is {}", *frame, next - 1);
  const std::optional<FrameNumber> frame = pipeline.trigger_at(*moment);
  if (!frame)
    throw Refusal(v1::Error::NOT_FOUND,
                  "that has left the ring, which keeps `pre` and `lag` before the newest frame, "
                  "{}: raise {}lag to trigger later",
                  next - 1, camera.settings().prefix());
  call.answer_with([&](v1::Reply& reply) { answer_trigger(call, camera.name(), reply, *frame); });
}

void Takes::record(const Call& call, const Camera& camera) {
  const std::int64_t frames = call.request.record().frames();
  if (frames < 1 || frames > most_frames)
    throw UsageError("a recording of {} frames: ask for 1 to {}", frames, most_frames);
  if (camera.status().state == State::lost)
    throw Refusal(v1::Error::UNAVAILABLE, "camera {} is away: {}", camera.name(),
                  camera.status().detail);
  if (recordings_.size() >= most_recordings)
    throw Refusal(v1::Error::UNAVAILABLE, "{} recordings are under way already", most_recordings);
  recordings_.push_back({call, &camera, pipeline_of(camera).record(frames)});
  spdlog::info("{}: recording {} for {}", camera.name(), counted(frames, "frame"), call.who());
}

void Takes::note_event(const Event& event, const v1::Event& message) {
  recordings_.remove_if([&](const Recording& recording) {
    if (recording.policy != event.policy) return false;
    recording.call.answer_with([&](v1::Reply& reply) { *reply.mutable_event() = message; });
    return true;
  });
}

void Takes::tend() {
  triggers_.remove_if([](Trigger& trigger) {
    if (trigger.frame.wait_for(0s) != std::future_status::ready) return false;
    trigger.call.answer_with([&](v1::Reply& reply) {
      answer_trigger(trigger.call, trigger.camera, reply, trigger.frame.get());
    });
    return true;
  });
  recordings_.remove_if([](const Recording& recording) {
    // Only the pipeline that was asked, and its event, hold the policy too.
    if (!recording.camera->is_at_rest() && recording.policy.use_count() > 1) return false;
    recording.call.answer_with([&](v1::Reply& /*reply*/) {
      throw Refusal(v1::Error::UNAVAILABLE, "camera {} has stopped, so there is no frame to record",
                    recording.camera->name());
    });
    return true;
  });
}

}  // namespace camtrig::control
