#include "capture/recording_store.hpp"

#include <mutex>
#include <utility>

#include "capture/cine_archive.hpp"

namespace camtrig {

struct RecordingStore::Parts {
  const RecordingSettings settings;
  std::uint64_t free_bytes = 0;
  std::mutex mutex;
  std::map<std::string, std::string> alarms;
  std::vector<News> news;
};

RecordingStore::RecordingStore(const RecordingSettings& settings) : parts_(new Parts{settings}) {
  prepare_recording_dir(settings.dir);
  parts_->free_bytes = std::filesystem::space(settings.dir).available;
}

RecordingStore::~RecordingStore() = default;

std::unique_ptr<Archive> RecordingStore::archive_for(const FrameLayout& layout, double fps) {
  return open_cine_archive(parts_->settings.dir, layout, fps);
}

std::map<std::string, std::string> RecordingStore::alarms() const {
  const std::scoped_lock lock(parts_->mutex);
  return parts_->alarms;
}

std::vector<RecordingStore::News> RecordingStore::take_news() {
  const std::scoped_lock lock(parts_->mutex);
  return std::exchange(parts_->news, {});
}

std::uint64_t RecordingStore::free_bytes() const { return parts_->free_bytes; }

std::vector<std::filesystem::path> RecordingStore::dirs() const { return {parts_->settings.dir}; }

const RecordingSettings& RecordingStore::settings() const { return parts_->settings; }

}  // namespace camtrig
