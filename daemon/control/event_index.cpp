#include "daemon/control/event_index.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "daemon/control/messages.hpp"

namespace camtrig::control {
namespace {

namespace fs = std::filesystem;

/// Two changes of a folder so close together may leave it the same time.
constexpr std::chrono::seconds coarsest_file_time(2);

/// As a recording's name has it.
constexpr std::string_view millisecond_shape = "00000000T000000.000";

std::string millisecond_of(std::string time) {
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  return time.substr(0, millisecond_shape.size());
}

/// Nothing if it has been renamed.
std::optional<std::string> millisecond_in_name(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::size_t end = name.rfind("Z_f");
  if (end == std::string_view::npos || end < millisecond_shape.size()) return std::nullopt;
  const std::string_view time =
      name.substr(end - millisecond_shape.size(), millisecond_shape.size());
  const auto fits = [](char given, char wanted) {
    return wanted == '0' ? given >= '0' && given <= '9' : given == wanted;
  };
  if (!std::ranges::equal(time, millisecond_shape, fits)) return std::nullopt;
  return std::string(time);
}

std::optional<v1::Event> read_event(const fs::path& recording) {
  const fs::path path = sidecar_path(recording);
  const std::optional<Json> sidecar = is_plain_file(path) ? read_sidecar(path) : std::nullopt;
  if (!sidecar) return std::nullopt;
  try {
    return event_message(*sidecar, recording);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_plain_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(fs::symlink_status(path, absent));
}

EventIndex::Newest EventIndex::newest(std::size_t count, const std::string& latest,
                                      const Filter& is_wanted) {
  if (may_have_changed()) read_dirs();
  auto next = latest.empty() ? recordings_.end()
                             : std::ranges::upper_bound(recordings_, millisecond_of(latest), {},
                                                        &Recording::millisecond);
  Newest found;
  for (std::string_view earliest; next != recordings_.begin() && !found.has_earlier;) {
    const Recording& recording = *--next;
    const std::optional<v1::Event>& event = event_of(recording.path);
    if (!event || !is_wanted(*event)) continue;
    found.has_earlier = found.events.size() >= count && recording.millisecond != earliest;
    if (!found.has_earlier) found.events.push_back(&*event);
    earliest = recording.millisecond;
  }
  return found;
}

bool EventIndex::may_have_changed() {
  const auto settled = fs::file_time_type::clock::now() - coarsest_file_time;
  std::vector<fs::file_time_type> times;
  for (const fs::path& dir : dirs_) {
    std::error_code absent;
    times.push_back(fs::last_write_time(dir, absent));
  }
  const bool differs = times != dir_times_;
  dir_times_ = std::ranges::max(times) < settled ? times : decltype(times){};
  return differs;
}

/// A recording never changes once it has its name.
void EventIndex::read_dirs() {
  auto known = std::exchange(events_, {});
  recordings_.clear();
  for (const fs::path& dir : dirs_) {
    std::error_code unreadable;
    for (fs::directory_iterator file(fs::absolute(dir), unreadable); file != end(file);
         file.increment(unreadable)) {
      const std::string& path = file->path().native();
      if (!path.ends_with(".cine")) continue;
      events_.insert(known.extract(path));
      if (std::optional<std::string> millisecond = millisecond_in_name(path)) {
        recordings_.push_back({std::move(*millisecond), path});
      } else if (const std::optional<v1::Event>& event = event_of(path)) {
        recordings_.push_back({millisecond_of(event->time()), path});
      }
    }
  }
  std::ranges::sort(recordings_, {}, &Recording::millisecond);
}

const std::optional<v1::Event>& EventIndex::event_of(const std::string& path) {
  std::optional<v1::Event>& event = events_[path];
  // Also again: one that is being copied here may have got its sidecar since.
  if (!event) event = read_event(path);
  return event;
}

}  // namespace camtrig::control
