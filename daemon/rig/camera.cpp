#include "daemon/rig/camera.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "daemon/settings/settings.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A restart waits this long for open recordings, and then cuts them short.
constexpr auto time_to_finish_recordings = 10s;
constexpr std::size_t most_waiting_writes = 1000;
constexpr const char* new_settings = "restarting for new settings";

}  // namespace

Camera::Camera(CameraSettings settings, Surroundings& surroundings)
    : settings_(std::move(settings)),
      surroundings_(surroundings),
      harness_(settings_, surroundings.groups) {
  warn_of_unused(settings_);
  if (surroundings.readings.log)
    readings_log_ = std::make_shared<ReadingsLog>(
        surroundings.store.settings().dir / (name() + "_readings.csv"), surroundings.readings);
  if (settings_.source.camera()) return;
  try {
    equip(open_source(settings_.source, true, settings_.prefix()));
  } catch (const UsageError& error) {
    throw CameraRefusal(name(), error);
  }
}

void Camera::start() {
  if (pipeline_) return pipeline_->start();
  await_source("opening the camera");
}

void Camera::equip(std::unique_ptr<Source> source) {
  const SourceInfo& info = source->info();
  PipelineOptions options{.archive = surroundings_.store.archive_for(info.layout, info.fps),
                          .observer =
                              [this](const FrameReport& frame) {
                                meters_.add(frame);
                                if (readings_log_) readings_log_->add(frame);
                              },
                          .first_frame = earlier_.next_frame,
                          .earlier_settings = earlier_settings_};
  harness_.connect(options, info);
  pipeline_ = std::make_unique<Pipeline>(settings_, std::move(source), std::move(options));
  if (!armed_) pipeline_->set_armed(false);
  log_.emplace(name(), pipeline_->facts());
  ended_ = false;
}

void Camera::await_source(const char* why) {
  spdlog::info("{}: opening {:?}", name(), settings_.source.source.value_or(""));
  awaited_.emplace(settings_);
  failure_ = nullptr;
  earlier_.state = State::starting;
  tell(StateChange{State::starting, earlier_.next_frame, why});
  look_for_source();
}

void Camera::look_for_source() {
  try {
    std::unique_ptr<Source> source = awaited_->poll();
    if (!source) return;
    equip(std::move(source));
    pipeline_->start();
    list_missed_events();
    awaited_.reset();
  } catch (const Error& error) {
    if (const auto* refusal = dynamic_cast<const UsageError*>(&error);
        refusal != nullptr && is_first_attempt_)
      throw CameraRefusal(name(), *refusal);
    failure_ = std::current_exception();
    const bool is_news = earlier_.state != State::lost || earlier_.detail != error.what();
    if (is_news && !restarting_) {
      earlier_.state = State::lost;
      earlier_.detail = error.what();
      spdlog::error("{}: lost, and being tried again: {}", name(), error.what());
      tell(StateChange{State::lost, earlier_.next_frame, error.what()});
    }
  }
  is_first_attempt_ = false;
}

void Camera::tend() {
  list_missed_events();
  if (awaited_) look_for_source();
  if (!pipeline_) return;
  // Read first: an event is posted before it counts as finished.
  settled_ = pipeline_->status().unfinished_events == 0;
  for (const Notice& notice : pipeline_->take_notices(0ms)) {
    const auto* change = std::get_if<StateChange>(&notice);
    const bool ends = change != nullptr && is_final(change->state);
    ended_ |= ends;
    if (ends && restarting_) continue;
    log_->write(notice);
    tell(notice);
    if (ends && status().judged_from < 0)
      spdlog::error("{}: the source ended after {} frames, before every rule could judge one",
                    name(), status().frames);
  }
  log_->flush(ended_);
  for (const ReadingsSummary& readings : meters_.take_readings())
    surroundings_.listener.on_readings(name(), readings);
  // Each task writes all that has queued, so more need not pile up behind a disk that hangs.
  if (readings_log_ && surroundings_.disk.waiting() < most_waiting_writes)
    surroundings_.disk.post([log = readings_log_] { log->write_queued(); });
}

void Camera::list_missed_events() {
  for (Summons& summons : stand_in_.take()) {
    // A source that has ended is not expected to record.
    if (!awaited_ && !restarting_) continue;
    const FrameNumber next = status().next_frame;
    const Event event{.policy = std::make_shared<EventPolicy>(EventPolicy{name()}),
                      .trigger = {next, summons.instant},
                      .causes = std::move(summons.causes),
                      .happening = std::move(summons.happening),
                      .frames = {next, next - 1},
                      .end_reason = EndReason::camera_lost,
                      .unsaved_because = "the camera was not open at that instant"};
    ++earlier_.events;
    ++earlier_.unsaved_events;
    spdlog::error("{}: event at {}", name(), describe(event));
    tell(event);
  }
}

void Camera::tell(const Notice& notice) {
  harness_.note(notice);
  surroundings_.listener.on_notice(name(), notice);
}

void Camera::stop() {
  harness_.note_stop();
  awaited_.reset();
  settled_ = false;
  if (pipeline_) pipeline_->stop();
}

Camera::Change Camera::plan(CameraSettings next) {
  harness_.check(next);
  Change change{std::move(next)};
  const CameraSettings& wanted = change.settings;
  if (pipeline_) change.setup = pipeline_->prepare(wanted);
  change.restarts = pipeline_ ? !change.setup : wanted.source != settings_.source;
  if (!change.restarts) return change;

  // What can be refused while the camera still runs, is. A real one cannot be opened twice.
  const std::int64_t freed = pipeline_ ? pipeline_->facts().ring_bytes : 0;
  if (!wanted.source.camera()) {
    Pipeline::check(wanted, open_source(wanted.source, true, wanted.prefix())->info(), freed);
  } else if (wanted.source == settings_.source) {
    Pipeline::check(wanted, pipeline_->facts().source, freed);
  }
  return change;
}

Applied Camera::carry_out(Change change, const Idle& idle) {
  // A camera that was away when the change was planned may have been found since.
  if (change.restarts || (pipeline_ && !change.setup))
    return restart(std::move(change.settings), idle);
  settings_ = std::move(change.settings);
  return {name(),
          pipeline_ ? pipeline_->apply(std::move(*change.setup)).get() : earlier_.next_frame};
}

Applied Camera::restart(CameraSettings next, const Idle& idle) {
  const bool was_there = pipeline_ && status().state != State::lost;
  const Clock::time_point stopped = wind_down(idle);
  const FrameNumber from_frame = earlier_.next_frame;
  CameraSettings old = std::exchange(settings_, std::move(next));
  reopen(idle);
  try {
    if (!pipeline_) std::rethrow_exception(failure_);
  } catch (const Error& error) {
    // A camera that was away before need not be there for its new settings to stand.
    if (was_there || dynamic_cast<const UsageError*>(&error) != nullptr) {
      settings_ = std::move(old);
      reopen(idle);
      throw;
    }
  }
  warn_of_unused(settings_);
  return {name(), from_frame, std::chrono::duration<double>(Clock::now() - stopped).count()};
}

void Camera::reopen(const Idle& idle) {
  is_first_attempt_ = false;
  restarting_ = true;
  await_source(new_settings);
  while (!pipeline_ && !failure_) idle();
  restarting_ = false;
}

Clock::time_point Camera::wind_down(const Idle& idle) {
  const Clock::time_point deadline = Clock::now() + time_to_finish_recordings;
  while (status().unfinished_events > 0 && Clock::now() < deadline) idle();
  if (status().unfinished_events > 0 && surroundings_.store.alarms().contains("disk_failing"))
    throw Error(
        "camera {} would have to restart, and lose the recordings that wait for the disk: mend "
        "that first",
        name());
  const Clock::time_point stopped = Clock::now();
  if (!pipeline_) return stopped;

  restarting_ = true;
  settled_ = false;
  pipeline_->stop();
  tell(StateChange{State::starting, status().next_frame, new_settings});
  while (!is_at_rest()) idle();
  earlier_ = status();
  earlier_.alarming_rules.clear();
  earlier_.gpu_fault.clear();
  earlier_.disk_is_behind = earlier_.analysis_is_behind = false;
  earlier_settings_ = pipeline_->policy()->settings_number;
  pipeline_.reset();
  ended_ = false;
  return stopped;
}

FrameNumber Camera::set_armed(bool armed) {
  armed_ = armed;
  return pipeline_ ? pipeline_->set_armed(armed).get() : earlier_.next_frame;
}

FrameNumber Camera::relearn() {
  return pipeline_ ? pipeline_->relearn().get() : earlier_.next_frame;
}

void Camera::acknowledge() {
  acknowledged_ = status();
  own_alarms_.clear();
}

Status Camera::status() const {
  if (!pipeline_) return earlier_;
  Status status = pipeline_->status();
  status.frames += earlier_.frames;
  status.events += earlier_.events;
  status.unsaved_events += earlier_.unsaved_events;
  std::ranges::transform(status.lost_by_cause, earlier_.lost_by_cause, status.lost_by_cause.begin(),
                         std::plus{});
  if (earlier_.judged_from >= 0) status.judged_from = earlier_.judged_from;
  if (restarting_) status.state = State::starting;
  return status;
}

std::map<std::string, std::string> Camera::alarms() const {
  const Status now = status();
  std::map<std::string, std::string> raised = now.alarms();

  if (now.lost() == acknowledged_.lost()) raised.erase("frames_lost");
  if (now.unsaved_events == acknowledged_.unsaved_events) raised.erase("event_unsaved");
  raised.insert(own_alarms_.begin(), own_alarms_.end());
  return raised;
}

}  // namespace camtrig
