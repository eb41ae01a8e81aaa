#include "pipeline/decider.hpp"

#include <algorithm>
#include <thread>
#include <utility>

// A frame's way from camera to disk:
//
//   Source::run     fills a slot and queues its number                   capture thread
//   submit          sends what has queued to the analyser, as a batch    this thread
//   collect         takes back each rule's finding for each frame
//   decide          findings become verdicts, the frame joins the history,
//                   and each open event holds it and passes it on
//   Recorder::run   writes it and returns the hold                       recorder thread
//   History         frees the slot once it has expired and nobody holds it

namespace camtrig {

Decider::Decider(Ring& ring, Source& source, Setup setup, Recorder* recorder, Orders& orders,
                 Noticeboard& board, FrameObserver observer, std::shared_ptr<Group> group)
    : ring_(ring),
      source_(source),
      setup_(std::move(setup)),
      recorder_(recorder),
      orders_(orders),
      board_(board),
      observer_(std::move(observer)),
      announcer_(board),
      history_(ring, recorder != nullptr),
      events_(history_, recorder, [&board](Event event) { board.post(std::move(event)); }),
      member_(std::move(group), setup_.tuning, source.info().fps, history_, events_, board),
      idler_(ring.decider_bell, source.info()),
      in_flight_(ring.arena.slots()) {
  share_out(setup_);
  events_.set_device(source.info().device);
  events_.close_all(decided_.number, EndReason::shutdown);
  runs_.reserve(max_measures);
}

void Decider::run(const std::stop_token& stop) {
  const std::stop_callback wake(stop, [this] { ring_.decider_bell.ring(); });
  announce_state();
  while (phase_ != Phase::over || !stop.stop_requested() ||
         (recorder_ != nullptr && recorder_->unfinished() > 0)) {
    bool busy = recorder_ != nullptr &&
                recorder_->take_saved([this](Slot slot) { history_.release(slot); });
    try {
      busy |= obey();
      if (!analysis_error_) busy |= submit();
      if (!analysis_error_) busy |= collect();
      if (!analysis_error_) busy |= follow_link();
      if (busy || in_flight_.empty()) post_progress();
      if (busy) {
        ring_.source_bell.ring();
      } else if (!wind_up()) {
        pause();
      }
    } catch (const std::exception& error) {
      abandon_analysis(error.what());
    }
  }
}

void Decider::pause() {
  const bool waiting = in_flight_.empty();
  const bool due = waiting && idler_.frame_is_due();
  if (waiting && !analysis_error_) setup_.analyser->expect_frame(due);
  // Yielding is as quick as spinning on a core of its own, and kinder on a shared one.
  if (!waiting || due) return std::this_thread::yield();
  notice_stall();
  idler_.sleep();
}

void Decider::notice_stall() {
  if (errands_.notice_stall(phase_ != Phase::running)) pass_on_late_event();
  if (member_.notice_stall() && recorder_ != nullptr) recorder_->wake();
}

void Decider::trigger_at(const FrameStamp& stamp) {
  member_.fire_late(stamp);
  pass_on_late_event();
}

/// An event that opens between two frames takes its frames before the history moves on.
void Decider::pass_on_late_event() {
  events_.advance(decided_.number, runs_);
  if (recorder_ != nullptr) recorder_->wake();
}

void Decider::post_progress() {
  constexpr auto relaxed = std::memory_order_relaxed;
  board_.heartbeat.store(board_.heartbeat.load(relaxed) + 1, relaxed);
  board_.next_frame.store(decided_.number + 1, relaxed);
  board_.open_events.store(events_.open_count(), relaxed);
  board_.held_share.store(
      static_cast<double>(history_.held_slots()) / static_cast<double>(setup_.shares.budget),
      relaxed);
}

/// An order waits until no batch is in flight, so that it falls exactly between two frames.
bool Decider::obey() {
  const FrameNumber due = orders_.next_due();
  if (due == Orders::never || !in_flight_.empty()) return false;
  if (ring_.filled.read_available() > 0) next_to_submit_ = ring_.stamp(ring_.filled.front()).number;
  if (due > next_to_submit_ && phase_ == Phase::running) return false;
  orders_.take()(next_to_submit_);
  announce_state();
  return true;
}

bool Decider::submit() {
  const auto queued = static_cast<std::int64_t>(ring_.filled.read_available());
  const auto most =
      std::min({queued, std::int64_t{setup_.analyser->room()}, trigger_.frames_to_epoch_end()});
  const FrameNumber next_order = orders_.next_due();
  batch_.clear();
  while (std::ssize(batch_) < most && ring_.stamp(ring_.filled.front()).number < next_order) {
    in_flight_.push_back(batch_.emplace_back(ring_.filled.front()));
    ring_.filled.pop();
  }
  if (batch_.empty()) return false;
  next_to_submit_ = ring_.stamp(batch_.back()).number + 1;
  idler_.note_frames();
  setup_.analyser->submit(batch_, trigger_.schedule(static_cast<int>(batch_.size())));
  return true;
}

bool Decider::collect() {
  const std::optional<Results> results = setup_.analyser->collect();
  if (!results) return false;
  for (int frame = 0; frame < results->frames; ++frame) {
    decide(in_flight_.front(), *results, frame);
    in_flight_.pop_front();
    board_.frames.store(++frames_, std::memory_order_relaxed);
  }
  if (recorder_ != nullptr && recorder_->unfinished() > 0) recorder_->wake();
  announce_state();
  return true;
}

void Decider::decide(Slot slot, const Results& batch, int index) {
  const FrameStamp stamp = ring_.stamp(slot);
  if (board_.judged_from < 0 && !trigger_.rules().empty() && trigger_.has_backgrounds())
    board_.judged_from = stamp.number;
  const std::span<const Verdict> verdicts = trigger_.judge(stamp.number, batch, index);
  bool fires = errands_.triggers();
  runs_.clear();
  for (const Verdict& verdict : verdicts) {
    if (!verdict.run_fired) continue;
    fires |= verdict.run_start == stamp.number;
    runs_.push_back({*verdict.run_start, verdict.is_true});
  }
  // Before anything that locks or allocates, since it may be firing a flash.
  if (observer_)
    observer_({stamp, trigger_.rules(), verdicts, setup_.tuning.policy->settings_number, fires,
               board_.state});
  account_for_gap(ring_.labels[slot]);
  decided_ = stamp;
  history_.add(slot);

  member_.note_frame(stamp);
  if (fires) open_event(stamp);
  errands_.note_frame(stamp);
  events_.advance(stamp.number, runs_);
  announcer_.note_alarms(trigger_, stamp.number);
}

void Decider::open_event(const FrameStamp& stamp) {
  source_.pulse_output();
  Event event{.policy = setup_.tuning.policy, .trigger = stamp};
  for (std::size_t i = 0; i < trigger_.rules().size(); ++i) {
    const Rule& rule = trigger_.rules()[i];
    const Verdict& verdict = trigger_.verdicts()[i];
    if (!verdict.run_fired || verdict.run_start != stamp.number) continue;
    const Region where = verdict.finding.where.region();
    event.causes.push_back({rule.name, trigger_.explain(i), verdict.finding.score, rule.threshold,
                            where.empty() ? rule.region : where});
  }
  if (errands_.triggers()) event.causes.push_back({manual_cause, manual_reason});
  member_.fire(std::move(event));
}

void Decider::account_for_gap(const Ring::Label& next) {
  const FrameRange gap{decided_.number + 1, next.stamp.number - 1};
  if (gap.count() > 0)
    board_.post(Outage{gap, next.gap_cause,
                       gap.first > ring_.first_frame ? decided_.time : next.stamp.time,
                       next.stamp.time});
}

/// Once the frames before it are decided, acts on the camera's going away or coming back.
bool Decider::follow_link() {
  if (!ring_.link_changed || !in_flight_.empty() || ring_.filled.read_available() > 0) return false;
  const auto& [next, fault, device] = ring_.link;
  account_for_gap(next);
  decided_ = {next.stamp.number - 1, next.stamp.time};
  if (fault.empty()) {
    events_.set_device(device);
    end_absence(device);
    relearn();
    announcer_.note_return();
    announce_state();
  } else {
    if (!absent_since_)
      absent_since_ =
          decided_.number < ring_.first_frame ? std::chrono::system_clock::now() : decided_.time;
    events_.close_all(decided_.number, EndReason::camera_lost);
    if (recorder_ != nullptr) recorder_->wake();
    announcer_.note_fault(fault, next.stamp.number);
  }
  ring_.link_changed = false;
  return true;
}

void Decider::end_absence(config::SharedValues device) {
  if (const auto since = std::exchange(absent_since_, std::nullopt))
    board_.post(Outage{{decided_.number + 1, decided_.number},
                       LossCause::source,
                       *since,
                       std::chrono::system_clock::now(),
                       std::move(device)});
}

Setup Decider::change(Setup setup) {
  if (setup.analyser) {
    setup.analyser->restore(
        setup.trigger.inherited_backgrounds(trigger_, setup_.analyser->checkpoint()));
  } else {
    setup_.analyser->retune(setup.analysis);
    setup.analyser = std::move(setup_.analyser);
  }
  setup.trigger.inherit(trigger_);
  share_out(setup);
  return std::exchange(setup_, std::move(setup));
}

void Decider::share_out(const Setup& setup) {
  history_.set_length(setup.shares.history);
  history_.set_replay_length(setup.shares.replay);
  events_.set_budget(setup.shares.budget);
  if (recorder_ != nullptr) recorder_->expect(setup.tuning.event_frames());
}

void Decider::abandon_analysis(const char* error) {
  analysis_error_ = error;
  ring_.count_lost(LossCause::analysis, std::ssize(in_flight_));
  in_flight_.clear();
  ring_.stop_wanted = true;
  ring_.source_bell.ring();
}

/// Once the source has ended: closes the open events, and announces the end when they are saved.
bool Decider::wind_up() {
  if (phase_ == Phase::over || !ring_.ended || !in_flight_.empty()) return false;
  const Ring::Ending& ending = ring_.ending;
  const std::string error = analysis_error_.value_or(ending.error);
  if (phase_ == Phase::running) {
    if (analysis_error_)
      ring_.count_lost(LossCause::analysis,
                       static_cast<std::int64_t>(ring_.filled.consume_all([](Slot) {})));
    if (ring_.filled.read_available() > 0) return true;
    account_for_gap(
        {ending.next.stamp, analysis_error_ ? LossCause::analysis : ending.next.gap_cause});
    end_absence(nullptr);
    const EndReason reason = ending.early ? EndReason::shutdown : EndReason::source_end;
    member_.retire();
    decided_.number = ending.next.stamp.number - 1;
    post_progress();
    events_.close_all(ending.next.stamp.number - 1, error.empty() ? reason : EndReason::error);
    if (recorder_ != nullptr) recorder_->wake();
    phase_ = Phase::saving;
  }
  if (recorder_ != nullptr && recorder_->unfinished() > 0) return false;
  phase_ = Phase::over;
  board_.post(
      StateChange{error.empty() ? State::ended : State::failed, ending.next.stamp.number, error});
  return true;
}

void Decider::announce_state() {
  if (phase_ == Phase::running) announcer_.note_state(setup_, decided_.number + 1);
}

}  // namespace camtrig
