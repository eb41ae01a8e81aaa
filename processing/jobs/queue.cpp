#include "processing/jobs/queue.hpp"

#include <spdlog/spdlog.h>

#include "processing/jobs/dispatcher.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_log_bytes = 256 << 10;
constexpr std::size_t most_preview_bytes = 8 << 20;

fs::path database_in(const fs::path& queue_dir) { return queue_dir / "jobs.sqlite"; }

LockFile own(const fs::path& queue_dir) {
  std::error_code failure;
  create_directories(queue_dir, failure);
  if (failure)
    throw Error("cannot create {}: {}; choose another jobs.dir", queue_dir.native(),
                failure.message());
  LockFile lock(queue_dir / "lock");
  if (!lock.try_lock())
    throw Error("another daemon is running the jobs in {}: give this one its own jobs.dir",
                queue_dir.parent_path().native());
  return lock;
}

Dispatcher::Conditions conditions(const std::shared_ptr<const Plan>& plan, CaptureNeeds capture) {
  return {{plan, &plan->setup}, capture};
}

void require_valid(const Limits& limits) {
  const bool is_a_time = limits.seconds >= 0 && limits.seconds <= longest_time_limit;
  if (!is_a_time)
    throw UsageError("a time limit of {} s cannot work: give {}", limits.seconds,
                     time_limit_codec().accepts);
  if (limits.bytes != 0 && limits.bytes < least_memory_limit)
    throw UsageError("a memory limit of {} bytes cannot work: give {}", limits.bytes,
                     memory_limit_codec().accepts);
}

/// What would fail the job at its start, told while the user is still there.
void require_files(const Job& job) {
  for (const fs::path path : job.reads)
    if (!exists(path) && (job.after == 0 || path != job.task.input))
      throw Error("{} cannot be opened: the server has no such file", path.native());
  for (const fs::path path : job.writes)
    if (exists(path) && !job.task.force && !(is_directory(path) && fs::is_empty(path)))
      throw Error("{} exists: choose another --out, or add --force", path.native());
}

}  // namespace

Plan::Plan(Setup given) : setup(std::move(given)) {
  const JobSettings& settings = setup.settings;
  for (const auto& [key, folders] :
       {std::pair{"jobs.roots", &settings.roots}, {"jobs.plugins", &settings.plugins}})
    for (const fs::path& folder : *folders)
      // Only a warning: a share that is not mounted must not keep the cameras from starting.
      if (std::error_code failure; !is_directory(folder, failure))
        spdlog::warn("{}: there is no folder {}", key, folder.native());
  for (const ChainSettings& chain : settings.chains)
    if (chain.enabled) chains.emplace_back(setup, chain);
}

struct Queue::Open {
  Open(const fs::path& queue_dir, Dispatcher::Conditions start)
      : lock(own(queue_dir)), store(database_in(queue_dir)), dispatcher(store, std::move(start)) {}

  LockFile lock;
  Store store;
  Dispatcher dispatcher;
};

Queue::Queue(std::shared_ptr<const Plan> plan, CaptureNeeds capture)
    : plan_(std::move(plan)), capture_(capture) {
  try {
    if (is_on_disk()) open();
  } catch (const Error& error) {
    spdlog::warn("no jobs can run: {}", error.what());
  }
}

Queue::~Queue() = default;

std::shared_ptr<const Plan> Queue::plan() const {
  const std::lock_guard lock(mutex_);
  return plan_;
}

void Queue::change(std::shared_ptr<const Plan> plan) {
  const std::lock_guard lock(mutex_);
  plan_ = std::move(plan);
  if (open_) open_->dispatcher.update(conditions(plan_, capture_));
}

void Queue::note(CaptureNeeds capture) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(capture_, capture) != capture && open_)
    open_->dispatcher.update(conditions(plan_, capture_));
}

void Queue::run_chains(const Recording& recording) {
  const auto current = plan();
  for (const Chain& chain : current->chains) {
    if (!chain.takes(recording)) continue;
    try {
      open().store.add(chain.jobs_for(recording));
      open().dispatcher.wake();
    } catch (const Error& error) {
      spdlog::error("{} is left out of the chain {}: {}", recording.path.native(), chain.name(),
                    error.what());
    }
  }
}

Job Queue::submit(const Submission& submission) {
  require_valid(submission.limits);
  if (submission.after != 0) find(submission.after);
  Job job = plan_job(plan()->setup, submission);
  require_files(job);
  job = open().store.add({job});
  open().dispatcher.wake();
  return with_news(job);
}

Job Queue::cancel(JobId id) {
  const Job cancelled = open_for(id).store.change(id, [](Job& job) {
    if (job.state == State::done || job.state == State::failed)
      throw Error("job {} cannot be cancelled: it has ended as {}", job.id, name_of(job.state));
    if (job.runner)
      job.cancelling = true;
    else if (job.state == State::queued)
      end(job, State::cancelled);
  });
  open().dispatcher.wake();
  return with_news(cancelled);
}

Job Queue::retry(JobId id, const Limits& limits, bool force) {
  require_valid(limits);
  const Job queued = open_for(id).store.change(id, [&](Job& job) {
    if (job.state != State::failed && job.state != State::cancelled)
      throw Error("job {} is {}: only one that failed or was cancelled can be retried", job.id,
                  name_of(job.state));
    requeue(job);
    job.interruptions = 0;
    job.task.force |= force;
    if (limits.seconds != 0) job.limits.seconds = limits.seconds;
    if (limits.bytes != 0) job.limits.bytes = limits.bytes;
  });
  open().dispatcher.wake();
  return with_news(queued);
}

Job Queue::find(JobId id) { return with_news(open_for(id).store.find(id)); }

std::vector<Job> Queue::list(const JobFilter& filter) {
  if (!is_on_disk()) return {};
  std::vector<Job> jobs = open().store.list(filter);
  for (Job& job : jobs) job = with_news(std::move(job));
  return jobs;
}

LogPart Queue::log(JobId id, std::int64_t offset) {
  const fs::path file = Attempt(plan()->setup.settings.queue_dir(), find(id)).log();
  if (!exists(file)) return {};
  if (offset < 0) offset = std::max<std::int64_t>(0, std::int64_t(file_size(file)) + offset);
  std::string text = read_part(file, offset, most_log_bytes);
  offset += std::ssize(text);
  return {std::move(text), offset};
}

std::string Queue::preview(JobId id) {
  const Job job = find(id);
  if (job.state != State::done)
    throw Error("job {} is {}, so it has no preview", id, name_of(job.state));
  const fs::path file = preview_of(plan()->setup, job);
  if (read_part(file, 0, 4) != "\x89PNG") throw Error("{} is not a PNG", file.native());
  if (file_size(file) > most_preview_bytes)
    throw Error("{} is too large to send as a preview", file.native());
  return read_part(file, 0, most_preview_bytes);
}

Queue::Open& Queue::open() {
  const std::lock_guard opening(opening_);
  if (open_) return *open_;
  std::unique_lock lock(mutex_);
  const Dispatcher::Conditions start = conditions(plan_, capture_);
  lock.unlock();
  auto opened = std::make_unique<Open>(start.setup->settings.queue_dir(), start);
  lock.lock();
  open_ = std::move(opened);
  open_->dispatcher.update(conditions(plan_, capture_));
  return *open_;
}

/// Asking after a job creates no queue.
Queue::Open& Queue::open_for(JobId id) {
  if (!is_on_disk()) throw UsageError("there is no job {}: none has been submitted", id);
  return open();
}

bool Queue::is_on_disk() const {
  std::error_code unreachable;
  return exists(database_in(plan()->setup.settings.queue_dir()), unreachable);
}

/// Adds what changes too often to be stored.
Job Queue::with_news(Job job) {
  if (is_final(job.state)) return job;
  const std::string trouble = open().dispatcher.trouble();
  std::unique_lock lock(mutex_);
  const Dispatcher::Conditions current = conditions(plan_, capture_);
  lock.unlock();
  if (job.runner) job.progress = Attempt(current.setup->settings.queue_dir(), job).progress();
  if (job.runner == RunnerKind::local && current.pauses())
    job.note = "paused while recordings are saved";
  if (!job.runner && current.setup->settings.jobs_at_once() == 0) job.note = "jobs.workers is 0";
  if (job.cancelling) job.note = "being cancelled";
  if (!trouble.empty()) job.note = trouble;
  return job;
}

}  // namespace camtrig::jobs
