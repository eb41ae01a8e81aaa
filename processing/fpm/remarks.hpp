#pragma once

#include <functional>
#include <string>
#include <vector>

namespace camtrig::fpm {

/// What a run tells its user, in the log and in the report.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Takes the share of a step that is done, and throws if the run is cancelled.
using OnProgress = std::function<void(double)>;

}  // namespace camtrig::fpm
