#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "processing/jobs/database.hpp"
#include "processing/jobs/job.hpp"

namespace camtrig::jobs {

struct JobFilter {
  JobId before = 0;  ///< 0 starts at the newest.
  int limit = 100;
  std::optional<State> state;
};

/// The jobs on disk, and the rules between a job and those that follow it. For any thread; each
/// call is one transaction.
class Store {
 public:
  /// Throws Error if `file` is something else, or of a later format.
  explicit Store(const std::filesystem::path& file);

  /// Queues `jobs`, each after the one before it, and returns the last.
  Job add(std::vector<Job> jobs);
  /// Stores what `edit` makes of a job, unless it throws. The jobs that wait for it fail if it
  /// ends undone, and are queued again if it is.
  Job change(JobId id, const std::function<void(Job&)>& edit);
  /// Deletes ended jobs beyond the `keep` that ended last, and returns them.
  std::vector<JobId> prune(int keep);

  /// Throws UsageError if there is none.
  Job find(JobId id);
  /// Newest first.
  std::vector<Job> list(const JobFilter& filter);
  /// Those that a runner has.
  std::vector<Job> handed_over();
  /// The one to start next.
  std::optional<Job> next();

 private:
  std::vector<Job> select(const std::string& clauses, const Database::Row& parameters = {});
  Job load(JobId id);
  void save(const Job& job);
  void require_hope(const Job& job);
  void pass_on(const Job& job);

  std::mutex mutex_;
  Database database_;
};

/// Makes `job` final.
void end(Job& job, State state, std::string error = {});
/// Puts `job` back in the queue.
void requeue(Job& job);

}  // namespace camtrig::jobs
