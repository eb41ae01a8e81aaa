#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "daemon/counted.hpp"
#include "pipeline/pipeline.hpp"

namespace camtrig {

/// One line: the frame, why it fired, and where it was saved or why not.
std::string describe(const Event& event);
std::string describe(const Alarm& alarm);

/// Puts a running camera's notices into the log.
class CameraLog {
 public:
  /// Says how the camera is set up.
  CameraLog(std::string camera, const Pipeline::Facts& facts);

  void write(const Notice& notice);
  /// Outages and flapping alarms are told at most once a second. Call this often, and with `now` at
  /// the end.
  void flush(bool now = false);

 private:
  void write_device(const config::SharedValues& device) const;
  void write_outage(const Outage& outage);
  void write_alarm(const Alarm& alarm);
  void write_state(const StateChange& change);

  std::string camera_;
  std::optional<Outage> untold_;
  std::int64_t untold_frames_ = 0;
  std::chrono::steady_clock::time_point quiet_until_;
  /// The latest change of each alarm that flaps too fast to tell, and how many there were.
  std::map<std::string, std::pair<Alarm, int>> untold_alarms_;
  int alarms_told_ = 0;
};

}  // namespace camtrig
