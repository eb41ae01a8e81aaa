#include "capture/retention.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>
#include <vector>

#include "capture/sidecar.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;
using Days = std::chrono::duration<double, std::chrono::days::period>;

bool is_named_by_its_sidecar(const fs::path& recording) {
  const auto sidecar = read_sidecar(sidecar_path(recording));
  const Json path = sidecar ? sidecar->value("path", Json()) : Json();
  return path.is_string() && fs::path(path.get<std::string>()).filename() == recording.filename();
}

}  // namespace

void Retention::enforce() {
  if (!settings_.keep_size && !settings_.keep_days) return;
  survey();
  std::vector<decltype(known_)::value_type*> ours;
  double bytes = 0;
  for (auto& entry : known_) {
    if (!entry.second.is_ours) continue;
    ours.push_back(&entry);
    bytes += entry.second.bytes;
  }
  if (ours.empty()) return;
  std::ranges::sort(ours, {}, [](const auto* entry) {
    return std::tie(entry->second.survey, entry->second.written, entry->first);
  });
  ours.pop_back();

  const auto now = fs::file_time_type::clock::now();
  for (auto* entry : ours) {
    Known& known = entry->second;
    const bool too_much = settings_.keep_size && bytes > settings_.keep_size->count;
    const bool too_old = settings_.keep_days && now - known.written > Days(*settings_.keep_days);
    if (!too_much && !too_old) continue;
    // One that cannot be deleted is told of once, and costs no newer one its place.
    known.is_ours = false;
    bytes -= known.bytes;
    remove(shelf_.dir() / entry->first, too_much ? "keep_size" : "keep_days");
  }
}

void Retention::survey() {
  ++surveys_;
  decltype(known_) present;
  std::error_code error;
  for (fs::directory_iterator file(shelf_.dir(), error); !error && file != end(file);
       file.increment(error)) {
    if (file->path().extension() != ".cine") continue;
    const std::string name = file->path().filename();
    if (auto known = known_.extract(name)) {
      present.insert(std::move(known));
      continue;
    }
    std::error_code gone;
    const Known found{surveys_, file->last_write_time(gone),
                      static_cast<double>(file->file_size(gone)),
                      is_named_by_its_sidecar(file->path())};
    if (!gone) present[name] = found;
  }
  known_ = std::move(present);
}

void Retention::remove(const fs::path& recording, const char* key) {
  std::error_code error;
  // The sidecar goes last, so a recording always has one.
  if (fs::remove(recording, error) && fs::remove(sidecar_path(recording), error))
    shelf_.tell({false, fmt::format("deleted {}, as recording.{} asks", recording.native(), key)});
  if (error)
    shelf_.tell({true, fmt::format("cannot delete {}: {}", recording.native(), error.message())});
}

}  // namespace camtrig
