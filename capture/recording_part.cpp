#include "capture/recording_part.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <random>
#include <regex>

#include "capture/sidecar.hpp"
#include "core/error.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;

/// Such as "main_20270102T080656.123Z_f58.5e1f00c4". It sorts by time, and the random part keeps
/// apart two programs that share a directory.
std::string stem_for(const Event& event) {
  std::string time =
      utc_text(event.trigger.time).substr(0, std::size("2027-01-02T08:06:56.123") - 1);
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  return fmt::format("{}_{}Z_f{}.{:08x}", event.policy->camera, time, event.trigger.number,
                     std::random_device{}());
}

/// Matches a stem, and yields the camera and the frame.
const std::regex& stem_pattern() {
  static const std::regex pattern(R"((.+)_\d{8}T\d{6}\.\d{3}Z_f(\d{1,18})\.[0-9a-f]{8})");
  return pattern;
}

/// False if `to` is taken.
bool rename_if_free(const fs::path& from, const fs::path& to) {
  int status = renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE);
  // Network file systems lack that flag, but a new link never replaces either.
  if (status != 0 && errno == EINVAL) {
    status = link(from.c_str(), to.c_str());
    if (status == 0) unlink(from.c_str());
  }
  if (status != 0 && errno != EEXIST)
    throw Error("cannot rename {}: {}", from.native(), errno_text());
  return status == 0;
}

/// The same, but unless it succeeds, the sidecar that already stands beside `to` is removed.
bool rename_after_sidecar(const fs::path& from, const fs::path& to) {
  try {
    if (rename_if_free(from, to)) return true;
  } catch (const Error&) {
    unlink(sidecar_path(to).c_str());
    throw;
  }
  unlink(sidecar_path(to).c_str());
  return false;
}

/// Holds the lock until the result is dropped.
File lock_directory_of(const fs::path& file, int kind) {
  File dir(file.parent_path(), O_RDONLY | O_DIRECTORY);
  flock(dir.descriptor(), kind);
  return dir;
}

File create_locked(const fs::path& path) {
  const File dir = lock_directory_of(path, LOCK_SH);
  File file(path, O_RDWR | O_CREAT | O_EXCL);
  // Where a file system has no locks, nobody can claim the part either.
  flock(file.descriptor(), LOCK_EX);
  return file;
}

File write_json(const fs::path& path, const Json& json) {
  // Not truncated: after a kill it may be a second link to a final sidecar.
  unlink(path.c_str());
  File file(path, O_WRONLY | O_CREAT | O_EXCL);
  const std::string text = json_text(json, 2) + "\n";
  file.write_at(0, std::as_bytes(std::span(text)));
  return file;
}

}  // namespace

RecordingPart::RecordingPart(fs::path stem)
    : stem_(std::move(stem)), frames_(part(".cine"), O_RDWR) {}

RecordingPart::RecordingPart(const fs::path& dir, const Event& event)
    : stem_(dir / stem_for(event)), frames_(create_locked(part(".cine"))) {}

std::optional<RecordingPart> RecordingPart::claim(const fs::path& file) {
  if (!file.native().ends_with(".part")) return std::nullopt;
  const fs::path stem = fs::path(file).replace_extension().replace_extension();
  if (!std::regex_match(stem.filename().native(), stem_pattern())) return std::nullopt;
  if (!fs::exists(stem.native() + ".cine.part")) {
    // The frames' file is the first to be made, so it has been published or removed.
    fs::remove(file);
    return std::nullopt;
  }
  if (file.stem().extension() != ".cine") return std::nullopt;
  // A program that has only just created it gets to lock it first.
  lock_directory_of(file, LOCK_EX);
  RecordingPart part(stem);
  if (flock(part.frames_.descriptor(), LOCK_EX | LOCK_NB) != 0 || !part.is_in_place())
    return std::nullopt;
  return part;
}

bool RecordingPart::is_in_place() const {
  struct stat opened{};
  struct stat named{};
  return fstat(frames_.descriptor(), &opened) == 0 && stat(frames_.path().c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

std::string RecordingPart::camera() const {
  return std::regex_replace(stem_.filename().native(), stem_pattern(), "$1");
}

FrameNumber RecordingPart::trigger() const {
  return std::stoll(std::regex_replace(stem_.filename().native(), stem_pattern(), "$2"));
}

void RecordingPart::write_opening(const Json& sidecar) const {
  if (!read_opening()) write_json(part(".event"), sidecar);
}

std::optional<Json> RecordingPart::read_opening() const { return read_sidecar(part(".event")); }

/// The sidecar goes first, so a recording under its final name always has one.
fs::path RecordingPart::publish(Json sidecar) const {
  for (int copy = 1;; ++copy) {
    fs::path name = final_name(copy);
    if (fs::exists(name) || fs::exists(sidecar_path(name))) continue;
    sidecar["path"] = name.string();
    write_json(part(".json"), sidecar).sync();
    if (!rename_if_free(part(".json"), sidecar_path(name))) continue;
    if (!rename_after_sidecar(frames_.path(), name)) continue;
    tidy_up();
    return name;
  }
}

std::optional<fs::path> RecordingPart::finish_publishing(const std::string& checksum) const {
  for (int copy = 1;; ++copy) {
    fs::path name = final_name(copy);
    if (!fs::exists(name) && !fs::exists(sidecar_path(name))) return std::nullopt;
    const auto sidecar = read_sidecar(sidecar_path(name));
    if (!sidecar || sidecar->value("checksum", Json()) != checksum) continue;
    if (!rename_if_free(frames_.path(), name) && !fs::equivalent(frames_.path(), name)) continue;
    tidy_up();
    return name;
  }
}

void RecordingPart::remove() const {
  for (const char* extension : {".cine", ".event", ".json"}) unlink(part(extension).c_str());
}

fs::path RecordingPart::part(const char* extension) const {
  return stem_.native() + extension + ".part";
}

fs::path RecordingPart::final_name(int copy) const {
  const std::string name = fs::path(stem_).replace_extension();
  return copy == 1 ? name + ".cine" : fmt::format("{}-{}.cine", name, copy);
}

void RecordingPart::tidy_up() const {
  remove();
  const File dir(stem_.parent_path(), O_RDONLY | O_DIRECTORY);
  // Some network file systems cannot sync a directory, and have no need to.
  if (fsync(dir.descriptor()) != 0 && errno != EINVAL)
    throw Error("cannot sync {}: {}", dir.path().native(), errno_text());
}

}  // namespace camtrig
