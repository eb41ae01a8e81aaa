#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "processing/jobs/attempt.hpp"
#include "processing/jobs/command.hpp"

namespace camtrig::jobs {

/// A job's `camtrig run` with all that it starts, none of which outlives this object. For a process
/// that has one thread and no other children.
class StageProcess {
 public:
  /// It inherits standard error and the descriptor `lock`.
  StageProcess(const Order& order, int lock);
  StageProcess(const StageProcess&) = delete;
  StageProcess& operator=(const StageProcess&) = delete;
  ~StageProcess();

  /// The status of wait(2), once it has ended.
  std::optional<int> status();
  std::int64_t memory();
  /// The start of its standard output.
  std::string output(std::size_t count) const { return output_.text(count); }

  void pause(bool paused);
  /// Asks it to end and clean up.
  void cancel();
  /// Kills what runs the plug-in, and leaves `camtrig run` to clean up.
  void kill_workers() const;

 private:
  Printout output_;
  pid_t id_;
  std::optional<int> status_;
  bool paused_ = false;
  std::vector<pid_t> family_;
  std::int64_t looks_ = 0;
};

}  // namespace camtrig::jobs
