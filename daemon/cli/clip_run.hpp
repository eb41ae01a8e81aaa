#pragma once

#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace camtrig::cli {

/// What came of running a pipeline over a whole clip.
struct ClipOutcome {
  std::vector<Event> events;
  std::vector<Alarm> alarms;
  std::string error;  ///< Why it did not get to the end, if it did not.
};

/// Runs a pipeline to its end. SIGINT or SIGTERM stops it early, after saving.
ClipOutcome run_to_end(Pipeline& pipeline, bool show_progress);

}  // namespace camtrig::cli
