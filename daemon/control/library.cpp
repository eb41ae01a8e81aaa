#include "daemon/control/library.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/file.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/pictures.hpp"
#include "formats/cine_reader.hpp"

namespace camtrig::control {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunk_bytes = 1 << 20;
/// The page has its jobs write here.
constexpr std::string_view downloads_folder = "page_downloads";

/// Hidden files are a job's drafts, and a link could lead anywhere.
bool is_download(const fs::path& path) {
  std::error_code absent;
  return !path.filename().native().starts_with('.') && is_plain_file(path) &&
         fs::is_directory(fs::symlink_status(path.parent_path(), absent));
}

}  // namespace

std::size_t how_many(std::uint32_t last) { return last == 0 ? 1000 : std::min(last, 10'000U); }

v1::EventList Library::list(const v1::ListEvents& request, const std::string& camera,
                            const std::vector<v1::Event>& unsaved) {
  const auto is_wanted = [&](const v1::Event& event) {
    return (camera.empty() || event.camera() == camera) &&
           (request.before().empty() || event.time() < request.before());
  };
  const std::size_t count = how_many(request.last());
  auto [events, has_earlier] = index_.newest(count, request.before(), is_wanted);
  for (const v1::Event& event : unsaved)
    if (is_wanted(event)) events.push_back(&event);
  std::ranges::sort(events, {}, [](const v1::Event* event) {
    return std::tie(event->time(), event->camera(), event->path());
  });

  // Events of one instant, as a group makes them, stay together: the next page starts before it.
  std::size_t first = events.size() - std::min(events.size(), count);
  while (first > 0 && events[first - 1]->time() == events[first]->time()) --first;
  v1::EventList list;
  list.set_has_earlier(has_earlier || first > 0);
  for (const v1::Event* event : std::span(events).subspan(first)) *list.add_events() = *event;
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

fs::path Library::find_download(const std::string& name) const {
  const fs::path path = dirs_.front() / name;
  if (name.find('\0') != std::string::npos || !is_download(path))
    throw Refusal(v1::Error::NOT_FOUND, "there is no file {:?}", name.substr(0, 200));
  return path;
}

void Library::sweep_downloads(std::chrono::minutes life) const {
  const auto oldest = fs::file_time_type::clock::now() - life;
  std::error_code absent;
  for (fs::directory_iterator file(dirs_.front() / downloads_folder, absent); file != end(file);
       file.increment(absent)) {
    std::error_code gone;
    if (is_download(*file) && file->last_write_time(gone) < oldest && fs::remove(*file, gone))
      spdlog::info("deleted {}, which was there only to be downloaded", file->path().native());
  }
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
  const bool is_recording = fs::path(name).parent_path() != downloads_folder;
  const File file(is_recording ? find(name) : find_download(name), O_RDONLY | O_NOFOLLOW);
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
