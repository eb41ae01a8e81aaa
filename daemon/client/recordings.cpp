#include <fcntl.h>
#include <unistd.h>

#include <deque>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "core/file.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/cli/progress_bar.hpp"
#include "daemon/client/client.hpp"
#include "daemon/client/commands.hpp"
#include "daemon/client/phrases.hpp"
#include "daemon/control/call.hpp"
#include "daemon/control/messages.hpp"
#include "formats/png_writer.hpp"

namespace camtrig::cli {
namespace {

namespace fs = std::filesystem;

void require_absent(const fs::path& path) {
  if (fs::exists(path))
    throw Error("{} is there already: move it away, or choose another --out", path.native());
}

/// Has `write` make a file, which gets its name only once it is whole.
void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path draft = fmt::format("{}.{}.partial", path.native(), getpid());
  const std::shared_ptr<void> remove_draft(nullptr, [&](void*) { unlink(draft.c_str()); });
  write(draft);
  require_absent(path);
  fs::rename(draft, path);
}

void fetch(Client& client, const fs::path& path, bool shows_progress) {
  write_whole(path, [&](const fs::path& draft) {
    const File file(draft, O_WRONLY | O_CREAT | O_EXCL);
    ProgressBar bar(std::nullopt, shows_progress);
    v1::Request request;
    v1::Download& next = *request.mutable_download();
    next.set_name(control::valid_utf8(path.filename()));
    for (bool is_whole = false; !is_whole;) {
      const v1::Reply reply = client.ask(request);
      const v1::Chunk& chunk = reply.chunk();
      file.write_at(next.offset(), std::as_bytes(std::span(chunk.data())));
      next.set_offset(next.offset() + std::ssize(chunk.data()));
      is_whole = next.offset() >= chunk.size();
      bar.show_fraction(static_cast<double>(next.offset()) / static_cast<double>(chunk.size()),
                        is_whole);
    }
    file.sync();
  });
}

/// Oldest first. Without --last, all of them.
std::deque<v1::Event> fetch_events(const Arguments& arguments) {
  constexpr std::uint32_t longest_page = 10'000;
  const std::size_t wanted = arguments.last == 0 ? SIZE_MAX : arguments.last;
  Client client(arguments);
  v1::Request request;
  request.mutable_events()->set_last(std::min<std::size_t>(wanted, longest_page));
  std::deque<v1::Event> all;
  while (true) {
    v1::EventList page = std::move(*client.ask(request).mutable_events());
    for (int i = page.events_size() - 1; i >= 0 && all.size() < wanted; --i)
      all.push_front(std::move(*page.mutable_events(i)));
    if (!page.has_earlier() || page.events().empty() || all.size() == wanted) return all;
    request.mutable_events()->set_before(all.front().time());
  }
}

}  // namespace

void trigger(const Arguments& arguments) {
  v1::Request request;
  v1::Trigger& when = *request.mutable_trigger();
  if (arguments.frame) when.set_frame(*arguments.frame);
  if (arguments.unix_seconds) when.set_unix_seconds(*arguments.unix_seconds);
  if (arguments.ago) {
    const std::optional<config::Amount> ago = config::parse_amount(*arguments.ago);
    if (!ago || ago->unit != config::Amount::Unit::seconds)
      throw UsageError("--ago {:.200}: write a time, such as 0.5s or 200ms", *arguments.ago);
    when.set_seconds_ago(ago->count);
  }
  const v1::Triggered triggered = Client(arguments).ask(request).triggered();
  if (arguments.json) return print_json(control::message_json(triggered));
  fmt::print("{}: triggered at frame {}\n", triggered.camera(), triggered.frame());
}

void record(const Arguments& arguments) {
  v1::Request request;
  request.mutable_record()->set_frames(arguments.frames);
  const v1::Event event = Client(arguments).ask(request, std::nullopt).event();
  if (arguments.json) {
    print_json(event_json(event));
  } else if (!event.path().empty()) {
    fmt::print("{}\n", event.path());
  }
  if (!event.complete() || event.last() - event.first() + 1 < arguments.frames)
    throw Error("the recording lacks some of its {} frames: {}", arguments.frames, describe(event));
}

void events(const Arguments& arguments) {
  const std::deque<v1::Event> all = fetch_events(arguments);
  if (!arguments.json) {
    for (const v1::Event& event : all) fmt::print("{}\n", describe(event));
    if (all.empty()) fmt::print("No events yet.\n");
    return;
  }
  // One by one, since a tree of them all would take several times the memory.
  fmt::print(R"({{"events":[)");
  for (const v1::Event& event : all)
    fmt::print("{}{}", &event == &all.front() ? "" : ",", json_text(event_json(event)));
  fmt::print("]}}\n");
}

void download(const Arguments& arguments) {
  fs::path name = fs::path(arguments.input).filename();
  if (name.extension() != ".cine") name += ".cine";
  const fs::path recording = arguments.out.value_or("") / name;
  require_absent(recording);
  require_absent(sidecar_path(recording));
  Client client(arguments);
  if (arguments.out) fs::create_directories(*arguments.out);
  fetch(client, recording, !arguments.json);
  fetch(client, sidecar_path(recording), false);
  if (arguments.json) return print_json({{"path", recording.string()}});
  fmt::print("{}\n", recording.native());
}

void snapshot(const Arguments& arguments) {
  require_absent(*arguments.out);
  v1::Request request;
  request.mutable_snapshot();
  const v1::Reply reply = Client(arguments).ask(request);
  const v1::Picture& picture = reply.picture();
  const FrameLayout layout = make_layout(picture.width(), picture.height(), picture.bits());
  if (picture.pixels().size() != layout.bytes())
    throw Error("the server's picture is not of the size that it states");
  write_whole(*arguments.out, [&](const fs::path& draft) {
    write_png(draft, layout, reinterpret_cast<const std::byte*>(picture.pixels().data()));
  });
  if (!arguments.json)
    return fmt::print("{}: frame {} is in {}\n", picture.camera(), picture.frame(),
                      arguments.out->native());
  print_json({{"camera", picture.camera()},
              {"frame", picture.frame()},
              {"time", picture.time()},
              {"width", layout.width},
              {"height", layout.height},
              {"bits", layout.bits},
              {"path", arguments.out->string()}});
}

}  // namespace camtrig::cli
