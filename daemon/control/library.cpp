#include "daemon/control/library.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "core/file.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/messages.hpp"
#include "daemon/control/pictures.hpp"
#include "formats/cine_reader.hpp"

namespace camtrig::control {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunk_bytes = 1 << 20;
constexpr std::string_view exports_folder = "exports";

bool is_plain_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(fs::symlink_status(path, absent));
}

std::optional<v1::Event> read_event(const fs::path& recording) {
  if (!is_plain_file(sidecar_path(recording))) return std::nullopt;
  try {
    return event_message(Json::parse(std::ifstream(sidecar_path(recording))),
                         fs::absolute(recording));
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::size_t how_many(std::uint32_t last) { return last == 0 ? 1000 : std::min(last, 10'000U); }

/// A recording never changes once it has its name, and its sidecar has that first.
void Library::refresh() {
  decltype(known_) found;
  for (const fs::path& dir : dirs_) {
    std::error_code unreadable;
    for (const fs::directory_entry& file : fs::directory_iterator(dir, unreadable)) {
      if (file.path().extension() != ".cine") continue;
      if (!found.insert(known_.extract(file.path())).inserted)
        found[file.path()] = read_event(file.path());
    }
  }
  known_ = std::move(found);
}

v1::EventList Library::list(const v1::ListEvents& request, const std::string& camera,
                            const std::vector<v1::Event>& unsaved) {
  refresh();
  std::vector<const v1::Event*> events;
  const auto add = [&](const v1::Event& event) {
    if ((camera.empty() || event.camera() == camera) &&
        (request.before().empty() || event.time() < request.before()))
      events.push_back(&event);
  };
  for (const auto& [path, event] : known_)
    if (event) add(*event);
  for (const v1::Event& event : unsaved) add(event);
  std::ranges::sort(events, {}, [](const v1::Event* event) {
    return std::tie(event->time(), event->camera(), event->path());
  });

  v1::EventList list;
  const std::size_t count = std::min(events.size(), how_many(request.last()));
  list.set_has_earlier(count < events.size());
  for (const v1::Event* event : std::span(events).last(count)) *list.add_events() = *event;
  return list;
}

fs::path Library::find(const std::string& name) const {
  const fs::path given = name;
  if (name.find('\0') != std::string::npos || given != given.filename() ||
      (given.extension() != ".cine" && given.extension() != ".json"))
    throw Refusal(v1::Error::INVALID,
                  "{:?} is no recording's name: give it as `events` does, without a folder",
                  name.substr(0, 200));
  for (const fs::path& dir : dirs_)
    if (is_plain_file(dir / given) &&
        is_plain_file(fs::path(dir / given).replace_extension(".cine")))
      return dir / given;
  throw Refusal(v1::Error::NOT_FOUND, "there is no recording {:?}", name.substr(0, 200));
}

/// Hidden files are a job's drafts.
fs::path Library::find_export(const std::string& name) const {
  const fs::path path = dirs_.front() / name;
  std::error_code absent;
  if (name.find('\0') != std::string::npos || path.filename().native().starts_with('.') ||
      !fs::is_directory(fs::symlink_status(path.parent_path(), absent)) || !is_plain_file(path))
    throw Refusal(v1::Error::NOT_FOUND, "there is no file {:?}", name.substr(0, 200));
  return path;
}

v1::Picture Library::read_frame(const v1::ReadFrame& request) const {
  CineReader reader(find(request.name()));
  const ClipInfo& clip = reader.info();
  if (request.index() < 0 || request.index() >= clip.frames)
    throw Refusal(v1::Error::NOT_FOUND, "there is no frame at index {}: the recording has {}",
                  request.index(), clip.frames.value());
  FrameCopy frame{.layout = clip.layout, .pixels = std::vector<std::byte>(clip.layout.bytes())};
  reader.skip_to(request.index());
  frame.stamp = reader.read(frame.pixels).value();
  frame.stamp.number = reader.annotation().number;
  return picture_message(frame, request.part());
}

v1::Chunk Library::download(const v1::Download& request) const {
  const std::string& name = request.name();
  const bool is_export = fs::path(name).parent_path() == exports_folder;
  const File file(is_export ? find_export(name) : find(name), O_RDONLY | O_NOFOLLOW);
  v1::Chunk chunk;
  chunk.set_size(static_cast<std::int64_t>(file.size()));
  if (request.offset() < 0 || request.offset() > chunk.size())
    throw UsageError("offset {} is outside the file's {} bytes", request.offset(), chunk.size());
  std::string& data = *chunk.mutable_data();
  data.resize(std::min<std::size_t>(chunk_bytes, chunk.size() - request.offset()));
  data.resize(file.read_at(request.offset(), std::as_writable_bytes(std::span(data))));
  return chunk;
}

}  // namespace camtrig::control
