#include "capture/shelf.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/file.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// Longer than between two retries, so that a fault stands while a recording waits.
constexpr std::chrono::seconds least_fault(2);

fs::path nearest_existing(fs::path path) {
  std::error_code absent;
  for (path = fs::absolute(path); !fs::exists(path, absent);) path = path.parent_path();
  return path;
}

bool is_mount_point(const fs::path& path) {
  struct stat own{};
  struct stat above{};
  return path == "/" ||
         (stat(path.c_str(), &own) == 0 && stat(path.parent_path().c_str(), &above) == 0 &&
          own.st_dev != above.st_dev);
}

fs::path mount_point_of(const fs::path& dir) {
  fs::path path = fs::canonical(nearest_existing(dir));
  while (!is_mount_point(path)) path = path.parent_path();
  return path;
}

bool takes_a_write(const fs::path& dir) {
  std::string name = dir / ".camtrig-probe-XXXXXX";
  const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  return file.get() >= 0 && unlink(name.c_str()) == 0 && write(file.get(), "\n", 1) == 1 &&
         fsync(file.get()) == 0;
}

Error refusal(const fs::path& dir, const std::error_code& why) {
  return Error("cannot save recordings in {}: {}; name a directory that can be written to{}",
               dir.native(), why.message(),
               why == std::errc::read_only_file_system
                   ? ", which for a systemd service means one of its ReadWritePaths="
                   : "");
}

}  // namespace

Shelf::Shelf(fs::path dir) : dir_(std::move(dir)), mount_point_(mount_point_of(dir_)) {}

fs::path Shelf::check() {
  if (!is_mount_point(mount_point_))
    throw Error("cannot save recordings in {}: its disk has gone from {}; mount it again",
                dir_.native(), mount_point_.native());
  fs::path existing = nearest_existing(dir_);
  if (access((existing / ".").c_str(), W_OK | X_OK) != 0)
    throw refusal(dir_, {errno, std::generic_category()});
  std::error_code error;
  const std::uint64_t available = fs::space(existing, error).available;
  if (error) throw refusal(dir_, error);
  const std::scoped_lock lock(mutex_);
  free_bytes_ = available;
  return existing;
}

void Shelf::prepare() {
  check();
  std::error_code error;
  fs::create_directories(dir_, error);
  if (error) throw refusal(dir_, error);
}

void Shelf::inspect() {
  try {
    const fs::path existing = check();
    std::unique_lock lock(mutex_);
    const Clock::time_point noted = fault_time_;
    if (fault_.empty() || Clock::now() < noted + least_fault) return;
    lock.unlock();
    if (!takes_a_write(existing)) return;
    lock.lock();
    if (fault_time_ == noted) fault_.clear();
  } catch (const std::exception& error) {
    note_fault(error.what());
  }
}

void Shelf::note_fault(std::string fault) {
  const std::scoped_lock lock(mutex_);
  fault_ = std::move(fault);
  fault_time_ = Clock::now();
}

std::string Shelf::fault() const {
  const std::scoped_lock lock(mutex_);
  return fault_;
}

std::optional<std::uint64_t> Shelf::free_bytes() const {
  const std::scoped_lock lock(mutex_);
  return free_bytes_;
}

void Shelf::set_recovery_fault(std::string fault) {
  const std::scoped_lock lock(mutex_);
  recovery_fault_ = std::move(fault);
}

std::string Shelf::recovery_fault() const {
  const std::scoped_lock lock(mutex_);
  return recovery_fault_;
}

void Shelf::tell(News news) {
  const std::scoped_lock lock(mutex_);
  news_.push_back(std::move(news));
}

std::vector<News> Shelf::take_news() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(news_, {});
}

void Shelf::note_saved(const fs::path& recording) {
  const std::scoped_lock lock(mutex_);
  saved_.push_back(recording.filename());
}

std::vector<std::string> Shelf::take_saved() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(saved_, {});
}

}  // namespace camtrig
