#include "daemon/rig/camera.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "daemon/settings/settings.hpp"

// A camera while it runs. camera_opening.cpp has the way from one session to the next.

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_waiting_writes = 1000;

constexpr double frames_between_tendings = 25;
constexpr Camera::Clock::duration quickest_pace = 25ms;
constexpr Camera::Clock::duration slowest_pace = 250ms;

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
    begin_session(open_source(settings_.source, true, settings_.prefix()));
    phase_ = Phase::running;
  } catch (const UsageError& error) {
    throw CameraRefusal(name(), error);
  }
}

void Camera::begin_session(std::unique_ptr<Source> source) {
  const SourceInfo& info = source->info();
  PipelineOptions options{.archive = surroundings_.store.archive_for(info.layout, info.fps),
                          .observer =
                              [this](const FrameReport& frame) {
                                meters_.add(frame);
                                if (readings_log_) readings_log_->add(frame);
                              },
                          .on_notice = surroundings_.listener.on_news,
                          .first_frame = earlier_.next_frame,
                          .earlier_settings = earlier_settings_};
  harness_.connect(options, info);
  session_ = std::make_unique<Session>(settings_, std::move(source), std::move(options));
  if (!armed_) session_->pipeline().set_armed(false);
  log_.emplace(name(), pipeline()->facts());
}

void Camera::start() {
  if (session_) return session_->pipeline().start();
  announce_opening("opening the camera");
  seek();
}

void Camera::tend() {
  list_missed_events();
  if (phase_ == Phase::opening || phase_ == Phase::seeking) seek();
  if (session_) tend_session();
}

Camera::Clock::duration Camera::pace() const {
  if (attempt_.valid()) return quickest_pace;
  if (!session_ || session_->has_ended()) return slowest_pace;
  const std::chrono::duration<double> time(frames_between_tendings /
                                           pipeline()->facts().source.fps);
  return std::clamp(std::chrono::round<Clock::duration>(time), quickest_pace, slowest_pace);
}

void Camera::tend_session() {
  for (const Notice& notice : session_->take_notices()) {
    const auto* change = std::get_if<StateChange>(&notice);
    const bool ends = change != nullptr && is_final(change->state);
    if (ends) surroundings_.listener.on_end(name());
    // An end that was asked for is no news.
    if (ends && phase_ != Phase::running && change->state == State::ended) continue;
    log_->write(notice);
    tell(notice);
    if (ends && status().judged_from < 0)
      spdlog::error("{}: the source ended after {} frames, before every rule could judge one",
                    name(), status().frames);
  }
  log_->flush(session_->has_ended());
  for (const ReadingsSummary& readings : meters_.take_readings())
    surroundings_.listener.on_readings(name(), readings);
  // Each task writes all that has queued, so more need not pile up behind a disk that hangs.
  if (readings_log_ && surroundings_.disk.waiting() < most_waiting_writes)
    surroundings_.disk.post([log = readings_log_] { log->write_queued(); });
}

void Camera::list_missed_events() {
  for (Summons& summons : stand_in_.take()) {
    // A source that has ended is not expected to record.
    if (phase_ == Phase::running || phase_ == Phase::stopping) continue;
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
  phase_ = Phase::stopping;
  attempt_ = {};
  if (session_) session_->stop();
}

Camera::Change Camera::plan(CameraSettings next) {
  require_responsive();
  harness_.check(next);
  Change change{std::move(next)};
  const CameraSettings& wanted = change.settings;
  if (session_) change.setup = session_->pipeline().prepare(wanted);
  change.restarts = session_ ? !change.setup : wanted.source != settings_.source;
  if (!change.restarts) return change;

  // What can be refused while the camera still runs, is. A real one cannot be opened twice.
  const std::int64_t freed = session_ ? pipeline()->facts().ring_bytes : 0;
  if (!wanted.source.camera()) {
    change.source = open_source(wanted.source, true, wanted.prefix());
    Pipeline::check(wanted, change.source->info(), freed);
  } else if (wanted.source == settings_.source) {
    Pipeline::check(wanted, pipeline()->facts().source, freed);
  }
  return change;
}

Applied Camera::carry_out(Change change, const Idle& idle) {
  // A camera that was away when the change was planned may have been found since.
  if (change.restarts || (session_ && !change.setup)) return restart(std::move(change), idle);
  settings_ = std::move(change.settings);
  if (!session_) return {name(), earlier_.next_frame};
  return {name(), await(session_->pipeline().apply(std::move(*change.setup)), idle)};
}

std::future<FrameNumber> Camera::set_armed(bool armed) {
  armed_ = armed;
  return order([armed](Pipeline& pipeline) { return pipeline.set_armed(armed); });
}

std::future<FrameNumber> Camera::relearn() {
  return order([](Pipeline& pipeline) { return pipeline.relearn(); });
}

std::future<FrameNumber> Camera::order(
    const std::function<std::future<FrameNumber>(Pipeline&)>& give) {
  if (phase_ == Phase::running) return give(session_->pipeline());
  // A session that is ending may be gone before it answers.
  if (session_) give(session_->pipeline());
  std::promise<FrameNumber> answer;
  answer.set_value(status().next_frame);
  return answer.get_future();
}

void Camera::acknowledge() {
  acknowledged_ = status();
  own_alarms_.clear();
}

void Camera::require_responsive() const {
  if (session_ && session_->is_hung())
    throw Unavailable("camera {} takes no request, since its analysis hangs", name());
}

Session& Camera::session() const {
  require_responsive();
  if (!is_open()) throw Unavailable("camera {} is not open now; `camtrig status` says why", name());
  return *session_;
}

Status Camera::status() const {
  if (!session_) return earlier_;
  Status status = session_->status();
  status.frames += earlier_.frames;
  status.events += earlier_.events;
  status.unsaved_events += earlier_.unsaved_events;
  std::ranges::transform(status.lost_by_cause, earlier_.lost_by_cause, status.lost_by_cause.begin(),
                         std::plus{});
  if (earlier_.judged_from >= 0) status.judged_from = earlier_.judged_from;
  if (phase_ == Phase::restarting && !session_->is_hung()) status.state = State::starting;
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
