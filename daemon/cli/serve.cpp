#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "daemon/camera_log.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/rig.hpp"
#include "daemon/signals.hpp"

namespace camtrig::cli {
namespace {

/// Runs until a signal stops it, or `is_done`, and returns when everything held is saved.
template <class Load, class IsDone>
void run(Rig& rig, Load load, IsDone is_done) {
  rig.start();
  while (!is_done()) {
    const Request request = next_request(std::chrono::milliseconds(100));
    rig.tend();
    if (request == Request::stop) break;
    if (request != Request::reload) continue;
    try {
      rig.change(load());
    } catch (const Error& error) {
      spdlog::error("the settings stay as they were: {}", error.what());
    }
  }
  spdlog::info("stopping, once all that is held is saved");
  rig.stop();
}

Json summary_json(const Rig& rig) {
  Json cameras = Json::array();
  for (const auto& [name, status] : rig.statuses()) {
    Json causes = Json::object();
    for (std::size_t i = 0; i < loss_cause_names.size(); ++i)
      causes[loss_cause_names[i]] = status.lost_by_cause[i];
    cameras.push_back({{"name", name},
                       {"state", state_names.at(static_cast<int>(status.state))},
                       {"frames", status.frames},
                       {"lost", status.lost()},
                       {"lost_by_cause", causes},
                       {"events", status.events},
                       {"unsaved_events", status.unsaved_events},
                       {"alarms", Json::array()}});
    for (const auto& [alarm, reason] : status.alarms()) cameras.back()["alarms"].push_back(alarm);
  }
  return {{"cameras", cameras}};
}

void require_success(const Rig& rig) {
  for (const auto& [name, status] : rig.statuses()) {
    if (status.state == State::failed) throw Error("camera {} failed; the log says why", name);
    if (status.unsaved_events > 0)
      throw Error("camera {} could not save {} of its {} events; the log says why", name,
                  status.unsaved_events, status.events);
  }
}

/// Every camera has a source, and that source ends.
Settings demo_settings(const SettingsInput& input) {
  Settings settings = load_settings(input);
  for (CameraSettings& camera : settings.cameras) {
    SourceSettings& source = camera.source;
    source.loop = false;
    if (!source.source) source.source = "sim:drop+flicker";
    if (!source.file() && !source.sim.frames)
      source.sim.frames = open_clip(source, false)->info().frames;
  }
  return settings;
}

void require_judged(const Rig& rig) {
  for (const auto& [name, status] : rig.statuses())
    if (status.judged_from < 0)
      throw Error("camera {} judged no frame: use a longer clip or a shorter `learn`", name);
}

}  // namespace

void serve(const Arguments& arguments) {
  const auto load = [&] { return load_settings(arguments.settings); };
  const Settings settings = load();
  defer_signals();
  Rig rig(settings);
  run(rig, load, [] { return false; });
  if (arguments.json) print_json(summary_json(rig));
  require_success(rig);
}

void demo(const Arguments& arguments) {
  const auto load = [&] { return demo_settings(arguments.settings); };
  const Settings settings = load();
  defer_signals();
  std::vector<Event> events;
  Rig rig(settings, [&events](const Event& event) { events.push_back(event); });
  run(rig, load, [&rig] { return rig.has_ended(); });
  // An empty list would read as "nothing happened".
  if (events.empty()) {
    require_success(rig);
    require_judged(rig);
  }

  if (arguments.json) {
    Json json = summary_json(rig);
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
