#pragma once

#include <filesystem>

#include "processing/jobs/confinement.hpp"
#include "processing/jobs/job_settings.hpp"

namespace camtrig::jobs {

/// All that the queue is told of the daemon.
struct Setup {
  JobSettings settings;
  std::filesystem::path recording_dir;
  std::filesystem::path program;  ///< camtrig itself; absolute.

  Confinement confinement() const { return {settings, recording_dir}; }
  bool operator==(const Setup&) const = default;
};

/// What jobs give way to.
struct CaptureNeeds {
  bool card = false;     ///< A camera is armed on the first visible GPU.
  bool respite = false;  ///< Recordings are saved too slowly.

  bool operator==(const CaptureNeeds&) const = default;
};

}  // namespace camtrig::jobs
