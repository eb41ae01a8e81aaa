#include "capture/recording_store.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <future>
#include <thread>

#include "capture/cine_archive.hpp"
#include "capture/recovery.hpp"
#include "capture/retention.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr auto watch_period = 1s;
/// Cameras wait no longer for recovery, which then goes on beside them.
constexpr auto recovery_head_start = 1s;
constexpr auto recovery_period = 30s;
constexpr int events_of_warning = 3;

/// Returns early when told to stop.
void rest(const std::stop_token& stop, std::chrono::seconds length) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, length, [] { return false; });
}

void watch(const std::stop_token& stop, Shelf& shelf, const RecordingSettings& settings) {
  Retention retention(shelf, settings, stop);
  do {
    retention.enforce();
    shelf.inspect();
    rest(stop, watch_period);
  } while (!stop.stop_requested());
}

void recover(const std::stop_token& stop, Shelf& shelf, std::promise<void> tried) {
  shelf.set_recovery_fault(recover_recordings(shelf));
  tried.set_value();
  while (!shelf.recovery_fault().empty()) {
    rest(stop, recovery_period);
    if (stop.stop_requested()) return;
    shelf.set_recovery_fault(recover_recordings(shelf));
  }
}

/// In a storm of overlapping events, each has files open.
void allow_many_files() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

struct RecordingStore::Parts {
  const RecordingSettings settings;
  std::shared_ptr<Shelves> shelves = std::make_shared<Shelves>();
  // Threads for each shelf, so that one which hangs holds up no other.
  std::vector<std::jthread> threads;
};

RecordingStore::RecordingStore(const RecordingSettings& settings) : parts_(new Parts{settings}) {
  allow_many_files();
  std::signal(SIGXFSZ, SIG_IGN);
  parts_->shelves->retries = settings.retry;
  auto& shelves = parts_->shelves->all;
  for (const std::filesystem::path& dir : dirs()) {
    Shelf& shelf = *shelves.emplace_back(std::make_unique<Shelf>(dir));
    try {
      shelf.prepare();
    } catch (const Error& error) {
      shelf.note_fault(error.what());
    }
  }
  if (std::ranges::none_of(shelves, [](const auto& shelf) { return shelf->fault().empty(); }))
    throw Error("{}", shelves.front()->fault());

  std::vector<std::future<void>> recoveries;
  for (const auto& shelf : shelves) {
    std::promise<void> tried;
    recoveries.push_back(tried.get_future());
    parts_->threads.emplace_back(recover, std::ref(*shelf), std::move(tried));
    parts_->threads.emplace_back(watch, std::ref(*shelf), std::cref(parts_->settings));
  }
  const auto deadline = std::chrono::steady_clock::now() + recovery_head_start;
  for (const auto& recovery : recoveries) recovery.wait_until(deadline);
}

RecordingStore::~RecordingStore() = default;

std::unique_ptr<Archive> RecordingStore::archive_for(const FrameLayout& layout, double fps) {
  return open_cine_archive(parts_->shelves, layout, fps);
}

std::map<std::string, std::string> RecordingStore::alarms() const {
  std::map<std::string, std::string> alarms;
  const auto raise = [&](const char* name, const std::string& reason) {
    std::string& reasons = alarms[name];
    reasons += reasons.empty() ? reason : "; " + reason;
  };
  const double least =
      std::max(static_cast<double>(events_of_warning * parts_->shelves->event_bytes),
               settings().warn_below.value_or(config::Amount{}).count);
  for (const auto& shelf : parts_->shelves->all) {
    if (const std::string fault = shelf->fault(); !fault.empty()) raise("disk_failing", fault);
    if (const std::string fault = shelf->recovery_fault(); !fault.empty())
      raise("recovery_failed", fault);
    if (const auto free = shelf->free_bytes(); free && static_cast<double>(*free) < least)
      raise("disk_low", fmt::format("{} has less than {} free: make room there",
                                    shelf->dir().native(), config::size_text(least)));
  }
  return alarms;
}

std::vector<News> RecordingStore::take_news() {
  std::vector<News> news;
  for (const auto& shelf : parts_->shelves->all)
    std::ranges::move(shelf->take_news(), std::back_inserter(news));
  return news;
}

std::uint64_t RecordingStore::free_bytes() const {
  return parts_->shelves->all.front()->free_bytes().value_or(0);
}

std::vector<std::filesystem::path> RecordingStore::dirs() const {
  std::vector dirs{settings().dir};
  if (settings().second_dir) dirs.push_back(*settings().second_dir);
  return dirs;
}

const RecordingSettings& RecordingStore::settings() const { return parts_->settings; }

}  // namespace camtrig
