#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "config/schema.hpp"
#include "daemon/task_queue.hpp"

namespace camtrig {

struct Event;

struct HookSettings {
  std::vector<std::string> on_event;
  std::vector<std::string> on_alarm;
  config::Amount time_limit = config::seconds(10);

  void declare(const config::Section& section);
};

/// Runs the user's commands: one for events and one for alarms at a time, each in order. What
/// happened is passed in the environment, so that no text of it can be read as an option. Main
/// thread only.
class Hooks {
 public:
  /// Those that have not begun when one more time limit has passed are left out, and logged.
  ~Hooks();

  void note_event(const HookSettings& settings, const Event& event);
  void note_alarm(const HookSettings& settings, const std::string& camera, const std::string& name,
                  const std::string& reason);

 private:
  using Clock = std::chrono::steady_clock;

  void queue(Worker& worker, const char* key, const std::vector<std::string>& command,
             const config::Amount& time_limit, std::vector<std::string> environment);

  std::atomic<Clock::time_point> closing_since_ = Clock::time_point::max();
  Worker events_;
  Worker alarms_;
};

}  // namespace camtrig
