#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "capture/archive.hpp"
#include "capture/recording_settings.hpp"
#include "capture/shelf.hpp"

namespace camtrig {

/// A daemon's directories of recordings, looked after by threads of its own. Any thread may call
/// it, and only the constructor and the destructor may wait for a disk.
class RecordingStore {
 public:
  /// Starts to recover killed recordings. Throws Error if no directory can be written to.
  explicit RecordingStore(const RecordingSettings& settings);
  ~RecordingStore();

  /// For one camera. The store must outlive it.
  std::unique_ptr<Archive> archive_for(const FrameLayout& layout, double fps);

  /// What is wrong now, by the alarm's name, in words.
  std::map<std::string, std::string> alarms() const;
  /// Those since the last call.
  std::vector<News> take_news();
  /// In `recording.dir`, as last seen.
  std::uint64_t free_bytes() const;
  /// Where recordings may be, `recording.dir` first.
  std::vector<std::filesystem::path> dirs() const;
  const RecordingSettings& settings() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig
