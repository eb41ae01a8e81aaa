#pragma once

#include <chrono>
#include <filesystem>
#include <stop_token>
#include <string>
#include <unordered_set>
#include <vector>

#include "capture/recording_settings.hpp"
#include "capture/shelf.hpp"

namespace camtrig {

/// Deletes a shelf's oldest recordings past the limits that the user set. It counts and touches
/// only those that still have the name that their sidecar gives, and never deletes the newest.
class Retention {
 public:
  /// After `stop`, work that has taken a second is left undone.
  Retention(Shelf& shelf, const RecordingSettings& settings, std::stop_token stop)
      : shelf_(shelf), settings_(settings), stop_(std::move(stop)) {}

  /// Does nothing if no limit is set.
  void enforce();

 private:
  struct Kept {
    std::filesystem::file_time_type written;
    std::string name;
    double bytes = 0;

    auto operator<=>(const Kept&) const = default;
  };

  std::vector<std::string> survey();
  void admit(const std::vector<std::string>& names);
  void remove(const std::string& name, const char* key);
  bool must_leave() const;

  Shelf& shelf_;
  const RecordingSettings& settings_;
  std::stop_token stop_;
  std::chrono::steady_clock::time_point started_;
  std::chrono::steady_clock::time_point survey_due_;
  std::unordered_set<std::string> seen_;  ///< Ours or not.
  std::vector<Kept> kept_;  ///< In the order first seen, since the clock may step back.
};

}  // namespace camtrig
