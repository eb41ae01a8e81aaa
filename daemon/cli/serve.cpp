#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/control/messages.hpp"
#include "daemon/daemon.hpp"
#include "daemon/logging.hpp"
#include "daemon/settings/change_file.hpp"
#include "daemon/signals.hpp"

namespace camtrig::cli {
namespace {

void require_success(const Rig& rig) {
  for (const Camera& camera : rig.cameras()) {
    const Status status = camera.status();
    if (status.state == State::failed)
      throw Error("camera {} failed; the log says why", camera.name());
    if (status.unsaved_events > 0)
      throw Error("camera {} could not save {} of its {} events; the log says why", camera.name(),
                  status.unsaved_events, status.events);
  }
}

void require_judged(const Rig& rig) {
  for (const Camera& camera : rig.cameras())
    if (camera.status().judged_from < 0)
      throw Error("camera {} judged no frame: use a longer clip or a shorter `learn`",
                  camera.name());
}

/// A rig to play with on the page, in steady light, since flicker would strobe there. Left running,
/// it writes 10 MB every 4 s, and stops at 1 GB.
SettingsInput with_endless_rig(SettingsInput input) {
  input.assignments.insert(
      input.assignments.begin(),
      {"source=sim:drop", "pre=0.05s", "post=0.05s", "ring=2s",
       "rule.motion={holdoff='3.5s',max_events=100}", "rule.histogram.action=none",
       "rule.uniformity.limit.flicker_percent.max=5"});
  return input;
}

/// Every camera has a source. That ends, unless it is the demonstration's own and is watched.
SettingsBook demo_settings(SettingsInput input, bool is_watched) {
  // Else it would wait for ever on a full disk.
  input.assignments.emplace_back("recording.retry=false");
  std::vector<CameraSettings> cameras = load_settings(input).cameras;
  if (is_watched && !input.file && cameras.size() == 1 && !cameras[0].source.source)
    return SettingsBook(with_endless_rig(input));
  for (CameraSettings& camera : cameras) {
    const auto set = [&](const char* key, const auto& value) {
      input.assignments.push_back(fmt::format("{}{}={}", camera.prefix(), key, value));
    };
    SourceSettings& source = camera.source;
    set("loop", false);
    if (!source.source) set("source", source.source.emplace("sim:drop+flicker"));
    if (!source.file() && !source.sim.frames)
      set("sim.frames", open_clip(source, false)->info().frames.value());
  }
  return SettingsBook(input);
}

void serve_with(const Arguments& arguments, const SettingsBook& book, const Refusals& refused) {
  Daemon daemon(book, {[&] { return SettingsBook(arguments.settings); }});
  for (Camera& camera : daemon.rig().cameras())
    if (refused.contains(camera.name()))
      camera.raise_alarm(
          "changes_refused",
          fmt::format("the changes made over the socket are not in force, and are kept in {}: {}",
                      set_changes_aside(book.settings().state_dir(), camera.name()).native(),
                      refused.at(camera.name())));
  daemon.run([] { return false; });
  if (arguments.json) print_json(control::message_json(daemon.status()));
  require_success(daemon.rig());
}

}  // namespace

void serve(const Arguments& arguments) {
  const SettingsBook given(arguments.settings);
  defer_signals();
  log_as_daemon(arguments.journal);
  // An unattended camera is better off with the file's settings and an alarm than not running.
  for (Refusals refused;;) {
    const SettingsBook book = with_saved_changes(given, refused);
    try {
      return serve_with(arguments, book, refused);
    } catch (const CameraRefusal& error) {
      const auto is_its_own = [&](const SettingChange& change) {
        return camera_of(change.key) == error.camera;
      };
      if (std::ranges::none_of(book.changes(), is_its_own)) throw;
      refused[error.camera] = error.what();
    }
  }
}

void demo(const Arguments& arguments) {
  const bool is_watched = !arguments.json && isatty(STDOUT_FILENO) != 0;
  const auto load = [&] { return demo_settings(arguments.settings, is_watched); };
  const SettingsBook book = load();
  defer_signals();
  log_as_daemon(false);
  std::vector<Event> events;
  Daemon daemon(book, {load, true, [&events](const Event& event) { events.push_back(event); }});
  const Rig& rig = daemon.rig();
  if (is_watched && !daemon.page_address().empty())
    fmt::print("\nOpen {} to watch and tune it. Ctrl-C ends it.\n\n", daemon.page_address());
  daemon.run([&] { return !is_watched && rig.has_ended(); });
  // An empty list would read as "nothing happened".
  if (events.empty()) {
    require_success(rig);
    require_judged(rig);
  }

  if (arguments.json) {
    Json json = control::message_json(daemon.status());
    json["events"] = events_json(events);
    print_json(json);
  } else {
    fmt::print("\nRecorded {}{}\n", counted(std::ssize(events), "event"),
               events.empty() ? "." : ":");
    for (const Event& event : events) fmt::print("  {}\n", describe(event));
    if (!events.empty())
      fmt::print(
          "\nPlay one with `ffplay FILE`, check it with `camtrig info FILE`, or try your own "
          "footage\nwith `camtrig scan FILE`.\n");
  }
  require_success(rig);
}

}  // namespace camtrig::cli
