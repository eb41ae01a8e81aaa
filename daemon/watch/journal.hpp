#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "core/frame.hpp"
#include "daemon/task_queue.hpp"
#include "proto/control.pb.h"

namespace camtrig {

constexpr const char* downtime_name = "not_running";

/// Alarms, blind spans and unsaved events on the disk, as rotating files of one JSON line each.
/// Lines wait in memory while the disk fails.
class Journal {
 public:
  explicit Journal(std::filesystem::path dir);
  ~Journal();

  /// When an earlier daemon last showed that it ran, to within a few seconds.
  std::optional<UtcTime> last_alive() const { return last_alive_; }

  // Main thread:

  void add(v1::JournalEntry entry);
  /// Call it often.
  void tend();

  // Any thread:

  /// Why it cannot be written now; empty if it can.
  std::string fault() const;
  /// The newest `most` spans that were not over at `since`, each once. Those of other cameras are
  /// left out unless `camera` is empty. Waits for the disk.
  v1::Journal read(std::size_t most, const std::string& since, const std::string& camera) const;
  std::vector<v1::Event> unsaved_events() const;

 private:
  std::filesystem::path file(int age) const;
  void write();
  /// Shows the lines of each file, and of those not yet written, newest first, while it returns
  /// true.
  void for_each_file(const std::function<bool(std::istream&)>& look) const;

  std::filesystem::path dir_;
  std::optional<UtcTime> last_alive_;
  std::chrono::steady_clock::time_point next_write_;
  mutable std::mutex mutex_;
  std::string unwritten_;
  std::string fault_;
  bool may_end_mid_line_ = true;  ///< The worker's.
  Worker disk_;
};

}  // namespace camtrig
