#include "processing/jobs/store.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/error.hpp"
#include "processing/jobs/job_row.hpp"

namespace camtrig::jobs {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::int64_t application_id = 0x63746a71;  // "ctjq"
constexpr std::int64_t most_queued = 100'000;
constexpr const char* is_ready = "state = 'queued' AND runner IS NULL AND NOT waits";

void create_tables(Database& database) {
  // A job `waits` while the one that it comes after is not done.
  database.run(fmt::format("CREATE TABLE jobs ({}, waits INTEGER)", job_column_definitions()));
  database.run(fmt::format("CREATE INDEX by_turn ON jobs (priority DESC) WHERE {}", is_ready));
  database.run("CREATE INDEX by_state ON jobs (state)");
  database.run("CREATE INDEX by_leader ON jobs (after)");
  database.run("CREATE INDEX by_end ON jobs (finished)");
  database.run("CREATE INDEX handed_over ON jobs (runner) WHERE runner IS NOT NULL");
  database.run(fmt::format("PRAGMA application_id = {}", application_id));
  database.run(fmt::format("PRAGMA user_version = {}", format_version));
}

bool ended_undone(const Job& job) { return is_final(job.state) && job.state != State::done; }

}  // namespace

Store::Store(const std::filesystem::path& file) : database_(file) {
  if (database_.number("SELECT count(*) FROM sqlite_schema") == 0)
    database_.atomically([this] { create_tables(database_); });
  if (database_.number("PRAGMA application_id") != application_id)
    throw Error("{} is not a job queue: move it, or choose another jobs.dir", file.native());
  if (const auto version = database_.number("PRAGMA user_version"); version != format_version)
    throw Error(
        "the job queue {} has format {}, and this camtrig reads {}: use the camtrig that wrote it, "
        "or another jobs.dir",
        file.native(), version, format_version);
  database_.run("PRAGMA journal_mode = WAL");
}

Job Store::add(std::vector<Job> jobs) {
  const std::lock_guard lock(mutex_);
  database_.atomically([&] {
    if (database_.number("SELECT count(*) FROM jobs WHERE state = 'queued'") >= most_queued)
      throw Error("the queue is full, with {} jobs waiting", most_queued);
    require_hope(jobs.front());
    for (JobId leader = jobs.front().after; Job & job : jobs) {
      job.after = leader;
      job.submitted = now();
      save(job);
      leader = job.id = database_.number("SELECT last_insert_rowid()");
    }
  });
  return jobs.back();
}

Job Store::change(JobId id, const std::function<void(Job&)>& edit) {
  const std::lock_guard lock(mutex_);
  Job job;
  database_.atomically([&] {
    job = load(id);
    const bool was_undone = ended_undone(job);
    edit(job);
    save(job);
    if (job.state == State::done) database_.run("UPDATE jobs SET waits = 0 WHERE after = ?", {id});
    if (ended_undone(job) == was_undone) return;
    if (was_undone) require_hope(job);
    pass_on(job);
  });
  return job;
}

std::vector<JobId> Store::prune(int keep) {
  const std::lock_guard lock(mutex_);
  std::vector<JobId> ids;
  for (const Database::Row& row :
       database_.run("DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE finished > 0 "
                     "ORDER BY finished DESC LIMIT -1 OFFSET ?) RETURNING id",
                     {std::int64_t{keep}}))
    ids.push_back(std::get<std::int64_t>(row[0]));
  return ids;
}

Job Store::find(JobId id) {
  const std::lock_guard lock(mutex_);
  return load(id);
}

std::vector<Job> Store::list(const JobFilter& filter) {
  const std::lock_guard lock(mutex_);
  const JobId before = filter.before > 0 ? filter.before : std::numeric_limits<JobId>::max();
  const std::int64_t limit = filter.limit;
  if (!filter.state) return select("WHERE id < ? ORDER BY id DESC LIMIT ?", {before, limit});
  return select("WHERE state = ? AND id < ? ORDER BY id DESC LIMIT ?",
                {name_of(*filter.state), before, limit});
}

std::vector<Job> Store::handed_over() {
  const std::lock_guard lock(mutex_);
  return select("WHERE runner IS NOT NULL");
}

std::optional<Job> Store::next() {
  const std::lock_guard lock(mutex_);
  const std::vector<Job> jobs = select(
      fmt::format("INDEXED BY by_turn WHERE {} ORDER BY priority DESC, id LIMIT 1", is_ready));
  return jobs.empty() ? std::nullopt : std::optional(jobs.front());
}

std::vector<Job> Store::select(const std::string& clauses, const Database::Row& parameters) {
  std::vector<Job> jobs;
  for (const Database::Row& row : database_.run("SELECT * FROM jobs " + clauses, parameters))
    jobs.push_back(job_from(row));
  return jobs;
}

Job Store::load(JobId id) {
  const std::vector<Job> jobs = select("WHERE id = ?", {id});
  if (jobs.empty()) throw UsageError("there is no job {}: `camtrig job list` shows them", id);
  return jobs.front();
}

void Store::save(const Job& job) {
  Database::Row row = row_from(job);
  row.emplace_back(
      database_.number("SELECT count(*) FROM jobs WHERE id = ? AND state != 'done'", {job.after}));
  database_.run(
      fmt::format("REPLACE INTO jobs VALUES ({})", fmt::join(std::string(row.size(), '?'), ",")),
      row);
}

/// Refuses to queue a job that would wait for ever.
void Store::require_hope(const Job& job) {
  if (job.after == 0) return;
  for (const Job& leader : select("WHERE id = ?", {job.after}))
    if (ended_undone(leader))
      throw UsageError("it needs job {0}, which is not done: start with `camtrig job retry {0}`",
                       leader.id);
}

void Store::pass_on(const Job& job) {
  const bool undone = ended_undone(job);
  for (std::vector<JobId> leaders{job.id}; !leaders.empty();) {
    const JobId leader = leaders.back();
    leaders.pop_back();
    for (Job& follower : select("WHERE after = ? AND +state = ?",
                                {leader, name_of(undone ? State::queued : State::failed)})) {
      if (undone)
        end(follower, State::failed,
            fmt::format("it needs job {}, which {}", job.id,
                        job.state == State::failed ? "failed" : "was cancelled"));
      else
        requeue(follower);
      save(follower);
      leaders.push_back(follower.id);
    }
  }
}

void end(Job& job, State state, std::string error) {
  job.state = state;
  job.error = std::move(error);
  job.finished = now();
  job.runner.reset();
  job.cancelling = false;
}

void requeue(Job& job) {
  job.state = State::queued;
  job.error = job.note = "";
  job.progress = job.started = job.finished = 0;
  job.runner.reset();
}

}  // namespace camtrig::jobs
