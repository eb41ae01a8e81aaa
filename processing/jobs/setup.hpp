#pragma once

#include <filesystem>
#include <vector>

#include "processing/jobs/job_settings.hpp"

namespace camtrig::jobs {

/// All that the queue is told of the daemon.
struct Setup {
  JobSettings settings;
  /// Absolute. A job's relative paths start at the first.
  std::vector<std::filesystem::path> recording_dirs;
  std::filesystem::path state_dir;  ///< The daemon's own files.
  std::filesystem::path program;    ///< camtrig itself; absolute.
};

/// What jobs give way to.
struct CaptureNeeds {
  bool card = false;     ///< A camera is armed on the first visible GPU.
  bool respite = false;  ///< Recordings are saved too slowly.

  bool operator==(const CaptureNeeds&) const = default;
};

}  // namespace camtrig::jobs
