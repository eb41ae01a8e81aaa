#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "processing/jobs/job.hpp"

namespace camtrig::jobs {

/// What a supervisor is to do.
struct Order {
  std::vector<std::string> command;
  Limits limits;
  int memory_shares = 1;  ///< With no limit on memory, it gets one of these of what is free.
  bool gives_way = false;
};

/// How an attempt ended, by its supervisor's word.
struct Ending {
  bool is_done = false;
  std::string text;  ///< The result if it is done, else why not.
};

/// One start of a job: a folder QUEUE/JOB/NUMBER. The daemon and the supervisor talk only through
/// its files, so either may die, and they may be on two machines.
class Attempt {
 public:
  explicit Attempt(std::filesystem::path folder) : folder_(std::move(folder)) {}
  /// The latest.
  Attempt(const std::filesystem::path& queue_dir, const Job& job);

  const std::filesystem::path& folder() const { return folder_; }
  /// Shared by a job's attempts.
  std::filesystem::path log() const { return folder_.parent_path() / "log"; }
  /// Held while any attempt of the job runs.
  std::filesystem::path job_lock() const { return folder_.parent_path() / "lock"; }
  std::filesystem::path queue_dir() const { return folder_.parent_path().parent_path(); }
  std::filesystem::path progress_file() const { return folder_ / "progress"; }

  // The daemon's side.
  void give(const Order& order) const;
  /// Stops the attempt, or keeps it from starting. This works on a full disk too.
  void withdraw() const;
  double progress() const;
  /// None if it still runs, was stopped, or lost its supervisor.
  std::optional<Ending> ending() const;

  // The supervisor's side.
  bool is_wanted() const;
  Order order() const;
  void end(const Ending& ending) const;

 private:
  std::filesystem::path folder_;
};

inline std::filesystem::path job_folder(const std::filesystem::path& queue_dir, JobId id) {
  return queue_dir / std::to_string(id);
}

/// The daemon holds it while jobs that give way are to stand still.
inline std::filesystem::path pause_lock(const std::filesystem::path& queue_dir) {
  return queue_dir / "pause";
}

/// Up to `count` bytes from `offset` on; nothing if there is no such file.
std::string read_part(const std::filesystem::path& file, std::uint64_t offset, std::size_t count);

}  // namespace camtrig::jobs
