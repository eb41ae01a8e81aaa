#include "capture/retention.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Days = std::chrono::duration<double, std::chrono::days::period>;

/// A survey only finds what others have done to the directory, so a large one gets it seldom.
constexpr auto rest_per_recording = 1ms;
constexpr auto patience_at_stop = 1s;

bool is_named_by_its_sidecar(const fs::path& recording) {
  const auto sidecar = read_sidecar(sidecar_path(recording));
  const Json path = sidecar ? sidecar->value("path", Json()) : Json();
  return path.is_string() && fs::path(path.get<std::string>()).filename() == recording.filename();
}

}  // namespace

void Retention::enforce() {
  const std::vector<std::string> saved = shelf_.take_saved();
  if (!settings_.keep_size && !settings_.keep_days) return;
  started_ = Clock::now();
  admit(started_ >= survey_due_ ? survey() : saved);

  double bytes = 0;
  for (const Kept& recording : kept_) bytes += recording.bytes;
  const auto now = fs::file_time_type::clock::now();
  std::size_t newer = kept_.size();
  std::erase_if(kept_, [&](const Kept& recording) {
    const bool too_much = settings_.keep_size && bytes > settings_.keep_size->count;
    const bool too_old =
        settings_.keep_days && now - recording.written > Days(*settings_.keep_days);
    if (--newer == 0 || (!too_much && !too_old) || must_leave()) return false;
    // One that cannot be deleted is told of once, and costs no newer one its place.
    bytes -= recording.bytes;
    remove(recording.name, too_much ? "keep_size" : "keep_days");
    return true;
  });
}

/// Forgets the recordings that have gone, and returns the names of those that have come.
std::vector<std::string> Retention::survey() {
  std::vector<std::string> come;
  auto gone = std::exchange(seen_, {});
  std::error_code error;
  for (fs::directory_iterator file(shelf_.dir(), error); !error && file != end(file);
       file.increment(error)) {
    if (!file->path().native().ends_with(".cine")) continue;
    std::string name = file->path().filename();
    if (!seen_.insert(gone.extract(name)).inserted) come.push_back(std::move(name));
  }
  std::erase_if(kept_, [&](const Kept& recording) { return gone.contains(recording.name); });
  survey_due_ = Clock::now() + (seen_.size() + come.size()) * rest_per_recording;
  return come;
}

void Retention::admit(const std::vector<std::string>& names) {
  const auto known = std::ssize(kept_);
  for (const std::string& name : names) {
    if (must_leave() || !seen_.insert(name).second) continue;
    const fs::path file = shelf_.dir() / name;
    std::error_code gone;
    Kept found{fs::last_write_time(file, gone), name,
               static_cast<double>(fs::file_size(file, gone))};
    if (!gone && is_named_by_its_sidecar(file)) kept_.push_back(std::move(found));
  }
  std::sort(kept_.begin() + known, kept_.end());
}

void Retention::remove(const std::string& name, const char* key) {
  const fs::path recording = shelf_.dir() / name;
  std::error_code error;
  // The sidecar goes last, so a recording always has one.
  if (fs::remove(recording, error) && fs::remove(sidecar_path(recording), error))
    shelf_.tell({false, fmt::format("deleted {}, as recording.{} asks", recording.native(), key)});
  if (error)
    shelf_.tell({true, fmt::format("cannot delete {}: {}", recording.native(), error.message())});
  else
    seen_.erase(name);
}

bool Retention::must_leave() const {
  return stop_.stop_requested() && Clock::now() > started_ + patience_at_stop;
}

}  // namespace camtrig
