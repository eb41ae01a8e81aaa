#pragma once

#include <string>
#include <vector>

#include "processing/jobs/setup.hpp"

namespace camtrig::jobs {

struct Recording {
  std::filesystem::path path;
  std::string camera;
  std::vector<std::string> rules;  ///< Those that began it.
};

/// A chain that the stages have accepted. Making its jobs then needs no child process, so it keeps
/// up with a storm of events.
class Chain {
 public:
  /// Throws UsageError, naming the step, if it cannot work.
  Chain(const Setup& setup, ChainSettings settings);

  const std::string& name() const { return settings_.name; }
  bool takes(const Recording& recording) const;
  /// One for each step.
  std::vector<Job> jobs_for(const Recording& recording) const;

 private:
  ChainSettings settings_;
  std::vector<Job> patterns_;  ///< Planned for a recording with a stand-in name.
};

}  // namespace camtrig::jobs
