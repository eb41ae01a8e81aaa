#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "pipeline/pipeline.hpp"

namespace camtrig {

/// Such as "1 event" or "2 events".
std::string counted(std::int64_t count, std::string_view noun);

/// One line: the frame, why it fired, and where it was saved or why not.
std::string describe(const Event& event);

/// Puts a running camera's notices into the log.
class CameraLog {
 public:
  /// Says how the camera is set up.
  CameraLog(std::string camera, const Pipeline::Facts& facts);

  void write(const Notice& notice);
  /// Outages are told at most once a second. Call this often, and with `now` at the end.
  void flush_outages(bool now = false);

 private:
  void write_state(const StateChange& change);

  std::string camera_;
  std::optional<Outage> untold_;
  std::int64_t untold_frames_ = 0;
  std::chrono::steady_clock::time_point quiet_until_;
};

}  // namespace camtrig
