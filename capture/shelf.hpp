#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "capture/event.hpp"

namespace camtrig {

/// A line for the log, such as that a killed recording was recovered.
struct News {
  bool is_warning = false;
  std::string text;
  std::optional<Event> event;  ///< One of an earlier run, which was recovered or found lost.
};

/// A directory of recordings, and how its disk is doing. Any thread may call it.
class Shelf {
 public:
  explicit Shelf(std::filesystem::path dir);

  const std::filesystem::path& dir() const { return dir_; }

  // These wait for the disk:

  /// Creates the directory, which may have been tidied away. Throws Error if it cannot be written
  /// to, or if its disk has been unmounted: what went there then would be hidden on its return.
  void prepare();
  /// Looks at the free space, and for a fault or its end. Does not create the directory.
  void inspect();

  // These do not:

  void note_fault(std::string fault);
  /// Empty if all is well.
  std::string fault() const;
  /// Nothing if the disk has never been seen.
  std::optional<std::uint64_t> free_bytes() const;
  /// Why a part could not be recovered; empty if none is left.
  void set_recovery_fault(std::string fault);
  std::string recovery_fault() const;
  void tell(News news);
  std::vector<News> take_news();
  /// The names of the recordings that this program has put here, for retention.
  void note_saved(const std::filesystem::path& recording);
  std::vector<std::string> take_saved();

 private:
  /// Returns the directory or, while that is absent, the one in which it would be created.
  std::filesystem::path check();

  std::filesystem::path dir_;
  std::filesystem::path mount_point_;
  mutable std::mutex mutex_;
  std::optional<std::uint64_t> free_bytes_;
  std::string fault_;
  std::chrono::steady_clock::time_point fault_time_;
  std::string recovery_fault_;
  std::vector<News> news_;
  std::vector<std::string> saved_;
};

}  // namespace camtrig
