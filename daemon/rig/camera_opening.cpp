#include <spdlog/spdlog.h>

#include "core/detached.hpp"
#include "daemon/rig/camera.hpp"
#include "daemon/settings/settings.hpp"

// How a camera comes by a session: at the start, after it was not to be had, and for new settings.

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_attempts = 500ms;
/// A restart waits this long for open recordings, and then cuts them short.
constexpr auto time_to_finish_recordings = 10s;
constexpr const char* new_settings = "restarting for new settings";

/// What goes on from one session to the next.
Status counts_of(const Status& status) {
  return {.state = State::starting,
          .frames = status.frames,
          .lost_by_cause = status.lost_by_cause,
          .events = status.events,
          .unsaved_events = status.unsaved_events,
          .judged_from = status.judged_from,
          .next_frame = status.next_frame};
}

}  // namespace

void Camera::announce_opening(const char* why) {
  spdlog::info("{}: opening {:?}", name(), settings_.source.source.value_or(""));
  earlier_.state = State::starting;
  tell(StateChange{State::starting, earlier_.next_frame, why});
}

std::future<std::unique_ptr<Source>> Camera::open_in_background() const {
  return detached([source = settings_.source, prefix = settings_.prefix()] {
    return open_source(source, true, prefix);
  });
}

void Camera::seek() {
  if (!attempt_.valid() && Clock::now() >= next_attempt_) attempt_ = open_in_background();
  if (!attempt_.valid() || attempt_.wait_for(0s) != std::future_status::ready) return;
  try {
    launch(attempt_.get());
  } catch (const UsageError& error) {
    if (phase_ == Phase::opening) throw CameraRefusal(name(), error);
    note_absence(error);
  } catch (const Error& error) {
    note_absence(error);
  }
}

void Camera::launch(std::unique_ptr<Source> source) {
  begin_session(std::move(source));
  session_->pipeline().start();
  list_missed_events();
  phase_ = Phase::running;
}

void Camera::note_absence(const std::exception& cause) {
  phase_ = Phase::seeking;
  next_attempt_ = Clock::now() + time_between_attempts;
  if (earlier_.state == State::lost && earlier_.detail == cause.what()) return;
  earlier_.state = State::lost;
  earlier_.detail = cause.what();
  spdlog::error("{}: lost, and being tried again: {}", name(), cause.what());
  tell(StateChange{State::lost, earlier_.next_frame, cause.what()});
}

Applied Camera::restart(Change change, const Idle& idle) {
  const bool was_there = session_ && status().state != State::lost;
  await_recordings(idle);
  const Clock::time_point stopped = Clock::now();
  phase_ = Phase::restarting;
  attempt_ = {};
  if (session_) end_session(idle);

  const FrameNumber from_frame = earlier_.next_frame;
  CameraSettings old = std::exchange(settings_, std::move(change.settings));
  try {
    reopen(std::move(change.source), idle);
  } catch (const std::exception& error) {
    // A camera that was away before need not be there for its new settings to stand.
    if (was_there || dynamic_cast<const UsageError*>(&error) != nullptr) {
      go_back_to(std::move(old), idle);
      throw;
    }
    note_absence(error);
  }
  warn_of_unused(settings_);
  return {name(), from_frame, std::chrono::duration<double>(Clock::now() - stopped).count()};
}

void Camera::await_recordings(const Idle& idle) const {
  const Clock::time_point deadline = Clock::now() + time_to_finish_recordings;
  while (status().unfinished_events > 0 && Clock::now() < deadline) idle();
  if (status().unfinished_events > 0 && surroundings_.store.alarms().contains("disk_failing"))
    throw Error(
        "camera {} would have to restart, and lose the recordings that wait for the disk: mend "
        "that first",
        name());
}

void Camera::end_session(const Idle& idle) {
  session_->stop();
  tell(StateChange{State::starting, status().next_frame, new_settings});
  while (!is_at_rest()) idle();
  earlier_ = counts_of(status());
  earlier_settings_ = pipeline()->policy()->settings_number;
  session_.reset();
}

void Camera::reopen(std::unique_ptr<Source> source, const Idle& idle) {
  announce_opening(new_settings);
  launch(source ? std::move(source) : await(open_in_background(), idle));
}

void Camera::go_back_to(CameraSettings old, const Idle& idle) {
  settings_ = std::move(old);
  try {
    reopen(nullptr, idle);
  } catch (const std::exception& error) {
    note_absence(error);
  }
}

}  // namespace camtrig
