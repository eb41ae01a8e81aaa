#pragma once

#include <string>
#include <vector>

#include "config/entries.hpp"
#include "processing/host/services.hpp"

namespace camtrig::stage {

struct Request {
  Path library;
  std::string input;  ///< What `open` takes.
  ClipOpener open;
  std::vector<Path> reads;  ///< The input, if it is a path, and the settings file.
  Path output;
  config::Entries settings;
  std::string backend = "auto";  ///< Or "cpu", "gpu" or "both".
  bool force = false;
  Watcher watcher;
};

/// Checks the settings, and touches no file. Returns all `settings`, those that were given as
/// `assignments` that mean the same from any folder, and the paths that a run `reads` and `writes`.
Json check_request(const Request& request);

/// Runs the stage to its end, and returns what it reported and wrote.
Json run_request(const Request& request);

}  // namespace camtrig::stage
