#include "daemon/settings.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "capture/event.hpp"

namespace camtrig {
namespace {

constexpr std::size_t most_cameras = 64;

config::Entries gather(const SettingsInput& input) {
  config::Entries entries;
  if (input.file) entries = config::read_toml(*input.file);
  for (const std::string& assignment : input.assignments)
    std::ranges::move(config::parse_assignment(assignment), std::back_inserter(entries));
  return entries;
}

/// With one camera, `camera.NAME.` may be left out of its keys.
void complete_keys(config::Entries& entries, const std::vector<std::string>& cameras) {
  for (config::Entry& entry : entries) {
    const std::string table = entry.key.substr(0, entry.key.find('.'));
    if (table == "camera" || table == "recording" || table == "readings") continue;
    if (cameras.size() > 1)
      throw UsageError(
          "{}: {} does not say which camera: write camera.NAME.{}, with NAME one of {}",
          entry.origin, entry.key, entry.key, fmt::join(cameras, ", "));
    entry.key = "camera." + cameras.front() + "." + entry.key;
  }
}

}  // namespace

void Settings::declare(const config::Section& section) {
  recording.declare(section.under("recording"));
  readings.declare(section.under("readings"));
  for (CameraSettings& camera : cameras) camera.declare(section.under("camera").under(camera.name));
}

Settings load_settings(const SettingsInput& input) {
  config::Entries entries = gather(input);
  std::vector<std::string> names = config::names_under(entries, "camera.");
  if (names.empty()) names.emplace_back(CameraSettings{}.name);
  if (names.size() > most_cameras)
    throw UsageError("{} cameras are too many: use at most {}", names.size(), most_cameras);
  if (input.camera && std::ranges::find(names, *input.camera) == names.end())
    throw UsageError("--camera {}: the settings name only {}", *input.camera,
                     fmt::join(names, ", "));
  complete_keys(entries, input.camera ? std::vector{*input.camera} : names);

  Settings settings;
  for (const std::string& name : names) {
    CameraSettings& camera = settings.cameras.emplace_back(CameraSettings{.name = name});
    camera.rules = named_rules(entries, camera.prefix() + "rule.");
    for (const std::string& key : config::names_under(entries, camera.prefix() + "features."))
      camera.source.device.features.push_back({key});
    if (std::ranges::count(camera.rules, manual_cause, &RuleSettings::name) > 0)
      throw UsageError("{}rule.manual: that name marks events triggered by hand, so choose another",
                       camera.prefix());
    if (input.backend)
      entries.push_back(
          {.key = camera.prefix() + "backend", .value = *input.backend, .origin = "--backend"});
  }
  config::Schema schema;
  settings.declare(config::Section(schema));
  config::assign(schema, entries);
  for (CameraSettings& camera : settings.cameras) add_default_rule(camera.rules);
  if (input.camera)
    std::erase_if(settings.cameras,
                  [&](const CameraSettings& camera) { return camera.name != input.camera; });
  return settings;
}

CameraSettings load_camera_settings(const SettingsInput& input) {
  Settings settings = load_settings(input);
  if (settings.cameras.size() > 1)
    throw UsageError("the settings name several cameras: choose one, as in --camera {}",
                     settings.cameras.front().name);
  return std::move(settings.cameras.front());
}

CameraSettings load_clip_settings(const SettingsInput& input, const std::string& clip) {
  CameraSettings camera = load_camera_settings(input);
  camera.source.source = source_for_input(clip);
  warn_of_unused(camera);
  return camera;
}

void warn_of_unused(const CameraSettings& camera) {
  const SourceSettings& source = camera.source;
  if ((source.file() || source.camera()) && source.sim != SourceSettings::Simulation{})
    spdlog::warn("{}sim.* has no effect, since the source is a {}", camera.prefix(),
                 source.file() ? "file" : "camera");
  if (!source.camera() && source.device != aravis::DeviceSettings{})
    spdlog::warn("{}: exposure, gain, features and the like have no effect without a real camera",
                 camera.name);
}

}  // namespace camtrig
