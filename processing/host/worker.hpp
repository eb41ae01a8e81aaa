#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "config/value_json.hpp"

namespace camtrig::stage {

/// Memory that a worker shares with the process that waits for it.
struct Pulse {
  std::atomic<double> done = 0;
  std::atomic<bool> cancelled = false;
};

/// Told often of the fraction done. Returns false to cancel.
using Watcher = std::function<bool(double done)>;

/// Does `work` in a forked process, where a plug-in cannot harm the caller or write to its standard
/// output. Returns or throws what `work` does, and throws Error, naming it `who`, if it crashes or
/// is cancelled. The caller must have no other threads, and must not have started a GPU.
Json in_worker(const std::string& who, const std::function<Json(Pulse&)>& work,
               const Watcher& watcher);

}  // namespace camtrig::stage
