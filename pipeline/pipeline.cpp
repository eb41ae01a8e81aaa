#include "pipeline/pipeline.hpp"

#include <thread>

#include "capture/inlet.hpp"
#include "core/memory.hpp"
#include "pipeline/decider.hpp"
#include "pipeline/lag_watch.hpp"
#include "pipeline/ring_plan.hpp"

namespace camtrig {

struct Pipeline::Parts {
  Parts(CameraSettings first_settings, std::unique_ptr<Source> opened, PipelineOptions options)
      : settings(std::move(first_settings)),
        source(std::move(opened)),
        observe_sums(options.observe_sums),
        tunings(options.earlier_settings),
        board(std::move(options.on_notice)) {
    Tuning tuning = make_tuning(settings, source->info(), ++tunings);
    backend.emplace(settings.backend, source->info());
    use = {source->info(), options.archive != nullptr, backend->is_gpu()};
    ring.emplace(use.source.layout, ring_size(settings, tuning, use, available_memory()),
                 options.first_frame);
    board.next_frame = options.first_frame;
    if (use.source.live) ring->arena.commit();
    backend->attach(ring->arena);
    Setup setup = set_up(std::move(tuning));
    note_applied(setup);
    facts = {use.source,
             backend->name(),
             backend->description(),
             ring->arena.slots(),
             std::ssize(ring->arena.bytes()),
             setup.shares.budget / setup.tuning.event_frames(),
             setup.tuning.epochs.learn};
    facts.caveats = use.source.caveats;
    for (const Rule& rule : setup.tuning.rules)
      if (!rule.caveat.empty()) facts.caveats.push_back(rule.name + ": " + rule.caveat);
    if (use.saves)
      recorder.emplace(*ring, use.source.layout, std::move(options.archive),
                       [this](Event event) { board.post(std::move(event)); });
    decider.emplace(*ring, *source, std::move(setup), recorder ? &*recorder : nullptr, orders,
                    board, std::move(options.observer), std::move(options.group));
  }

  Setup set_up(Tuning tuning) const {
    for (Rule& rule : tuning.rules)
      if (observe_sums && rule.work)
        rule.work->scorer = Scorer(SumsReporter{rule.work->measure.size()});
    Analysis analysis = analysis_for(use.source.layout, tuning.rules);
    Trigger trigger(tuning.rules, tuning.epochs);
    const RingShares shares = share_ring(ring->arena.slots(), tuning, use);
    std::unique_ptr<Analyser> analyser;
    if (!applied || !differ_only_in_limits(applied->rules, tuning.rules) ||
        shares.replay != applied_replay)
      analyser = backend->make_analyser(analysis, shares);
    return {std::move(tuning), shares, std::move(trigger), std::move(analysis),
            std::move(analyser)};
  }

  void note_applied(const Setup& setup) {
    applied = setup.tuning;
    applied_replay = setup.shares.replay;
    lag_watch.set_headroom(setup.shares.headroom);
  }

  /// Whether a ring that was left to its default is too small for these settings, and can grow.
  bool outgrows_ring(const CameraSettings& next, const Tuning& tuning) const {
    const Slot slots = ring->arena.slots();
    return !next.ring && !has_room_for_two(slots, tuning, use) &&
           tuning.history + tuning.event_frames() > applied->history + applied->event_frames() &&
           ring_size(next, tuning, use, available_memory() + facts.ring_bytes) > slots;
  }

  /// On the deciding thread.
  std::optional<Slot> find(Moment when) {
    return std::visit([this](auto limit) { return decider->history().find(limit); }, when);
  }

  /// Has the deciding thread call `act(frame)`.
  template <class Act>
  auto ask(FrameNumber from, Act act) {
    std::packaged_task<std::invoke_result_t<Act, FrameNumber>(FrameNumber)> task(std::move(act));
    auto answer = task.get_future();
    orders.leave(from, Orders::Order(std::move(task)));
    ring->decider_bell.ring();
    return answer;
  }

  template <class Act>
  std::future<FrameNumber> command(FrameNumber from, Act act) {
    return ask(from, [act = std::move(act)](FrameNumber frame) mutable {
      act();
      return frame;
    });
  }

  void capture() {
    Inlet inlet(*ring);
    try {
      source->run(inlet);
      inlet.end("");
    } catch (const std::exception& error) {
      inlet.end(error.what());
    }
  }

  // Each is destroyed before those above it, which it may use.
  const CameraSettings settings;
  std::unique_ptr<Source> source;
  bool observe_sums;
  int tunings;
  RingUse use;
  std::optional<Tuning> applied;  ///< The latest, though it may not be in force yet.
  std::int64_t applied_replay = 0;
  LagWatch lag_watch;

  Facts facts;
  Noticeboard board;
  std::optional<Ring> ring;
  std::optional<Backend> backend;
  Orders orders;
  std::optional<Recorder> recorder;
  std::optional<Decider> decider;
  std::jthread deciding_thread;
  std::jthread capture_thread;
};

Pipeline::Pipeline(const CameraSettings& settings, std::unique_ptr<Source> source,
                   PipelineOptions options)
    : parts_(std::make_unique<Parts>(settings, std::move(source), std::move(options))) {}

Pipeline::~Pipeline() { stop(); }

void Pipeline::check(const CameraSettings& settings, const SourceInfo& source,
                     std::int64_t freed_bytes) {
  const Backend backend(settings.backend, source);
  ring_size(settings, make_tuning(settings, source, 0), {source, true, backend.is_gpu()},
            available_memory() + freed_bytes);
}

void Pipeline::start() {
  Parts& parts = *parts_;
  parts.deciding_thread =
      std::jthread([&parts](const std::stop_token& stop) { parts.decider->run(stop); });
  parts.capture_thread = std::jthread([&parts] { parts.capture(); });
}

void Pipeline::stop() {
  parts_->ring->stop_wanted = true;
  parts_->ring->source_bell.ring();
}

std::vector<Notice> Pipeline::take_notices(std::chrono::milliseconds patience) {
  return parts_->board.take(patience);
}

Status Pipeline::status() const {
  Status status = parts_->board.status();
  std::ranges::copy(parts_->ring->lost, status.lost_by_cause.begin());
  if (parts_->recorder) {
    status.unfinished_events = parts_->recorder->unfinished();
    status.disk_is_behind = parts_->recorder->is_behind();
  }
  status.analysis_is_behind = facts().source.live && !is_final(status.state) &&
                              parts_->lag_watch.is_behind(parts_->ring->published - status.frames);
  status.gpu_fault = parts_->backend->gpu_fault();
  return status;
}

std::future<FrameNumber> Pipeline::set_armed(bool armed, FrameNumber from) {
  return parts_->command(from, [&decider = *parts_->decider, armed] { decider.set_armed(armed); });
}

std::future<FrameNumber> Pipeline::relearn(FrameNumber from) {
  return parts_->command(from, [&decider = *parts_->decider] { decider.relearn(); });
}

std::future<FrameNumber> Pipeline::trigger(std::optional<FrameNumber> from) {
  using Clock = Errands::Clock;
  const std::chrono::duration<double> patience(std::min(2 / facts().source.fps + 0.05, 1.0));
  const Clock::time_point deadline =
      from ? Clock::time_point::max()
           : Clock::now() + std::chrono::round<Clock::duration>(patience);
  std::promise<FrameNumber> answer;
  auto frame = answer.get_future();
  parts_->command(from.value_or(0),
                  [&errands = parts_->decider->errands(), answer = std::move(answer),
                   deadline]() mutable { errands.trigger(std::move(answer), deadline); });
  return frame;
}

std::optional<FrameNumber> Pipeline::trigger_at(Moment when) {
  const auto fire = [&parts = *parts_, when](FrameNumber) -> std::optional<FrameNumber> {
    const std::optional<Slot> slot = parts.find(when);
    if (!slot) return std::nullopt;
    const FrameStamp stamp = parts.ring->stamp(*slot);
    parts.decider->trigger_at(stamp);
    return stamp.number;
  };
  return parts_->ask(0, fire).get();
}

std::shared_ptr<const EventPolicy> Pipeline::record(std::int64_t frames) {
  auto policy = std::make_shared<EventPolicy>(*parts_->applied->policy);
  policy->pre = 0;
  policy->post = frames - 1;
  policy->max_length = frames;
  policy->extend = false;
  policy->streams = true;
  parts_->command(0, [&errands = parts_->decider->errands(), policy] { errands.record(policy); });
  return policy;
}

std::future<FrameNumber> Pipeline::apply(Setup setup, FrameNumber from) {
  parts_->note_applied(setup);
  // The old setup takes the new one's place in the order, and goes when the answer is dropped.
  return parts_->command(from, [&decider = *parts_->decider, setup = std::move(setup)]() mutable {
    setup = decider.change(std::move(setup));
  });
}

std::optional<Setup> Pipeline::prepare(const CameraSettings& settings) {
  Parts& parts = *parts_;
  if (parts.settings.needs_restart_for(settings)) return std::nullopt;
  Tuning tuning = make_tuning(settings, parts.use.source, ++parts.tunings);
  if (parts.outgrows_ring(settings, tuning)) return std::nullopt;
  return parts.set_up(std::move(tuning));
}

bool Pipeline::look_at(Moment when, const std::function<void(const FrameView&)>& look) {
  History& history = parts_->decider->history();
  const auto hold = [&](FrameNumber) {
    const auto found = parts_->find(when);
    if (found) history.hold(*found);
    return found;
  };
  const std::optional<Slot> slot = parts_->ask(0, hold).get();
  if (!slot) return false;
  const std::shared_ptr<void> release(
      nullptr, [&](void*) { parts_->command(0, [&history, slot] { history.release(*slot); }); });
  look({parts_->ring->stamp(*slot), parts_->ring->arena[*slot]});
  return true;
}

std::shared_ptr<const EventPolicy> Pipeline::policy() const { return parts_->applied->policy; }

std::span<const Rule> Pipeline::rules() const { return parts_->applied->rules; }

std::future<std::vector<std::byte>> Pipeline::background(std::size_t rule) {
  const auto copy = [&decider = *parts_->decider, rule](FrameNumber) {
    return decider.analyser().background(rule);
  };
  return parts_->ask(0, copy);
}

const Pipeline::Facts& Pipeline::facts() const { return parts_->facts; }

}  // namespace camtrig
