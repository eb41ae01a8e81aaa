#include "processing/jobs/dispatcher.hpp"

#include <spdlog/spdlog.h>

#include "processing/jobs/confinement.hpp"
#include "processing/jobs/pace.hpp"
#include "processing/jobs/stage_calls.hpp"

namespace camtrig::jobs {
namespace {

using namespace std::chrono_literals;
using Phase = Sighting::Phase;

/// A job that takes the machine down must not do so for ever.
constexpr int most_interruptions = 5;
constexpr auto time_to_leave = 15s;

void claim(Job& job, const Dispatcher::Conditions& conditions) {
  job.runner = conditions.setup->settings.runner;
  ++job.attempts;
  if (job.runner != RunnerKind::local) return;
  job.sees_cameras_card = job.wants_gpu && conditions.card_is_free();
  if (job.wants_gpu && !job.sees_cameras_card)
    job.note =
        "a camera is armed on the first GPU, so it gets another or the CPU; see jobs.share_gpu";
}

void take_back(Job& job) {
  --job.attempts;
  job.cancelling ? end(job, State::cancelled) : requeue(job);
}

Order order_for(const Job& job, const Setup& setup, const Attempt& attempt) {
  const JobSettings& settings = setup.settings;
  const bool is_local = job.runner == RunnerKind::local;
  return {.command =
              run_command(setup, job.task, "--progress-file=" + attempt.progress_file().native()),
          .limits = {job.limits.seconds > 0 ? job.limits.seconds : settings.time_limit,
                     job.limits.bytes > 0 ? job.limits.bytes : settings.memory_limit.value_or(0)},
          .memory_shares = is_local ? settings.jobs_at_once() + 1 : 1,
          .gives_way = is_local && settings.give_way};
}

void conclude(Job& job, const Attempt& attempt, const Sighting& sighting) {
  const std::optional<Ending> ending = attempt.ending();
  const bool was_wanted = attempt.is_wanted();
  job.progress = attempt.progress();
  if (job.runner != RunnerKind::local) job.note.clear();
  if (ending && ending->is_done) {
    job.result = ending->text;
    job.progress = 1;
    end(job, State::done);
  } else if (job.cancelling || sighting.phase == Phase::cancelled) {
    end(job, State::cancelled);
  } else if (ending) {
    end(job, State::failed, ending->text);
  } else if (was_wanted && sighting.phase == Phase::killed) {
    end(job, State::failed, sighting.detail);
  } else if (was_wanted && ++job.interruptions >= most_interruptions) {
    end(job, State::failed, fmt::format("it was interrupted {} times", job.interruptions));
  } else {
    requeue(job);
  }
}

}  // namespace

Dispatcher::Dispatcher(Store& store, Conditions conditions)
    : store_(store),
      queue_dir_(conditions.setup->settings.queue_dir()),
      pause_(pause_lock(queue_dir_)),
      conditions_(std::move(conditions)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

Dispatcher::~Dispatcher() {
  thread_.request_stop();
  wake();
}

void Dispatcher::update(Conditions conditions) {
  const std::lock_guard lock(mutex_);
  conditions_ = std::move(conditions);
  wake();
}

void Dispatcher::wake() {
  woken_at_ = std::chrono::steady_clock::now();
  doorbell_.ring();
}

std::string Dispatcher::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void Dispatcher::work(const std::stop_token& stop) {
  std::optional<std::chrono::steady_clock::time_point> leave_by;
  for (bool busy = true;;) {
    if (stop.stop_requested() && !leave_by)
      leave_by = std::chrono::steady_clock::now() + time_to_leave;
    std::unique_lock lock(mutex_);
    const Conditions conditions = conditions_;
    lock.unlock();

    round_trouble_.clear();
    guarded([&] { busy = round(conditions, leave_by.has_value()); });

    lock.lock();
    if (std::exchange(trouble_, round_trouble_) != round_trouble_ && !round_trouble_.empty())
      spdlog::error("jobs are held up: {}", round_trouble_);
    lock.unlock();

    if (leave_by && (!busy || std::chrono::steady_clock::now() > *leave_by)) return;
    if (!round_trouble_.empty())
      doorbell_.wait(1s);
    else
      doorbell_.wait(busy ? pause_for(woken_at_) : 1h);
  }
}

/// Returns whether any job is under way.
bool Dispatcher::round(const Conditions& conditions, bool leaving) {
  const JobSettings& settings = conditions.setup->settings;
  if (conditions.pauses())
    pause_.try_lock();
  else
    pause_.unlock();

  std::vector<Job> jobs = store_.handed_over();
  for (const RunnerKind kind : {RunnerKind::local, RunnerKind::slurm})
    guarded([&] {
      if (std::ranges::count(jobs, kind, &Job::runner) == 0) return;
      if (leaving && kind != RunnerKind::local) return;
      runner(kind).refresh();
      for (const Job& job : jobs)
        if (job.runner == kind)
          guarded([&] {
            follow(job, leaving || (job.sees_cameras_card && !conditions.card_is_free()));
          });
    });
  if (leaving) return std::ranges::count(jobs, RunnerKind::local, &Job::runner) > 0;

  if (std::exchange(may_prune_, false))
    for (const JobId id : store_.prune(settings.keep)) remove_all(job_folder(queue_dir_, id));

  // One start a round, so that a long queue does not keep a cancel waiting.
  const std::optional<Job> next =
      std::ssize(jobs) < settings.jobs_at_once() ? store_.next() : std::nullopt;
  if (next) {
    runner(settings.runner).refresh();
    start(conditions, next->id);
    wake();
  }
  return !jobs.empty();
}

/// What fails, such as a full disk or Slurm's controller, is tried again in the next round.
void Dispatcher::guarded(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    round_trouble_ = error.what();
  }
}

void Dispatcher::follow(const Job& job, bool must_yield) {
  const Attempt attempt(queue_dir_, job);
  const Sighting sighting = runner(*job.runner).look(job, attempt);
  if (sighting.is_over()) {
    report(store_.change(job.id, [&](Job& stored) { conclude(stored, attempt, sighting); }));
    // With the order goes any supervisor that was still on its way.
    remove_all(attempt.folder());
    return wake();
  }
  if (job.cancelling || must_yield) {
    attempt.withdraw();
    return runner(*job.runner).hurry(job, attempt);
  }
  const State state = sighting.phase == Phase::running ? State::running : State::queued;
  const std::string note = job.runner == RunnerKind::local ? job.note : sighting.detail;
  if (state == job.state && note == job.note) return;
  store_.change(job.id, [&](Job& stored) {
    if (state != stored.state) stored.started = now();
    stored.state = state;
    stored.note = note;
  });
}

void Dispatcher::start(const Conditions& conditions, JobId id) {
  // Stored first: a job that is on record and not running is safe, and the reverse is not.
  const Job job = store_.change(id, [&](Job& stored) {
    if (stored.state == State::queued) claim(stored, conditions);
  });
  if (!job.runner) return;
  const Attempt attempt(queue_dir_, job);
  try {
    // Links and roots may have changed since it was submitted.
    Confinement(*conditions.setup).admit(job);
    attempt.give(order_for(job, *conditions.setup, attempt));
    runner(*job.runner).start(*conditions.setup, job, attempt);
  } catch (const NotNow&) {
    store_.change(id, take_back);
    remove_all(attempt.folder());
    throw;
  } catch (const std::exception& error) {
    report(store_.change(id, [&](Job& stored) { end(stored, State::failed, error.what()); }));
    remove_all(attempt.folder());
  }
}

void Dispatcher::report(const Job& job) {
  may_prune_ = true;
  if (job.state == State::failed)
    spdlog::warn("job {} ({}) failed: {}", job.id, job.task.stage, job.error);
  else if (job.state == State::queued)
    spdlog::info("job {} ({}) was stopped, and is queued again", job.id, job.task.stage);
  else
    spdlog::info("job {} ({}) is {}", job.id, job.task.stage, name_of(job.state));
}

}  // namespace camtrig::jobs
