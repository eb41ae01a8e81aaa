#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "processing/jobs/chains.hpp"
#include "processing/jobs/stage_calls.hpp"
#include "processing/jobs/store.hpp"

namespace camtrig::jobs {

/// Settings that have passed every check.
struct Plan {
  /// Asks the stages about each chain. Throws UsageError if a setting cannot work.
  explicit Plan(Setup given);

  Setup setup;
  std::vector<Chain> chains;  ///< The enabled ones.
};

struct LogPart {
  std::string text;
  std::int64_t next_offset = 0;
};

/// The job queue. Any thread may call it. Until its first job it has no file and no thread.
/// A request that is wrong throws UsageError; a queue that cannot be used, Error.
class Queue {
 public:
  /// Resumes the jobs in `jobs.dir`. If it cannot, it logs why, and tries again at each request.
  Queue(std::shared_ptr<const Plan> plan, CaptureNeeds capture);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  /// Stops the local jobs, which the next Queue starts again.
  ~Queue();

  // These never wait.
  std::shared_ptr<const Plan> plan() const;
  /// `jobs.dir` must stay. Jobs under way keep their limits.
  void change(std::shared_ptr<const Plan> plan);
  void note(CaptureNeeds capture);

  // These wait for the disk, and some for a child process.
  void run_chains(const Recording& recording);
  Job submit(const Submission& submission);
  /// A job under way stays so until it has stopped.
  Job cancel(JobId id);
  /// With `force`, the job may from now on replace its output.
  Job retry(JobId id, const Limits& limits = {}, bool force = false);
  Job find(JobId id);
  std::vector<Job> list(const JobFilter& filter = {});
  /// A negative `offset` counts from the end.
  LogPart log(JobId id, std::int64_t offset = 0);
  /// A PNG file's bytes.
  std::string preview(JobId id);

 private:
  struct Open;

  Open& open();
  Open& open_for(JobId id);
  bool is_on_disk() const;
  Job with_news(Job job);

  std::mutex opening_;
  mutable std::mutex mutex_;  ///< Never held for long.
  std::shared_ptr<const Plan> plan_;
  CaptureNeeds capture_;
  std::unique_ptr<Open> open_;  ///< Set once, under both mutexes.
};

}  // namespace camtrig::jobs
