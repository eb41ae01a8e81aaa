#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "capture/recording_settings.hpp"
#include "capture/shelf.hpp"

namespace camtrig {

/// Deletes a shelf's oldest recordings past the limits that the user set. It counts and touches
/// only those that still have the name that their sidecar gives, and never deletes the newest.
class Retention {
 public:
  Retention(Shelf& shelf, const RecordingSettings& settings) : shelf_(shelf), settings_(settings) {}

  /// Does nothing if no limit is set.
  void enforce();

 private:
  struct Known {
    /// Recordings are ordered by when they were first seen, since the clock may step back.
    std::int64_t survey = 0;
    std::filesystem::file_time_type written;
    double bytes = 0;
    bool is_ours = false;
  };

  void survey();
  void remove(const std::filesystem::path& recording, const char* key);

  Shelf& shelf_;
  const RecordingSettings& settings_;
  std::int64_t surveys_ = 0;
  std::map<std::string, Known> known_;
};

}  // namespace camtrig
