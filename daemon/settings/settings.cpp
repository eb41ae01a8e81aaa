#include "daemon/settings/settings.hpp"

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

std::vector<std::string> cameras_in(const config::Entries& entries) {
  std::vector<std::string> names = config::names_under(entries, "camera.");
  if (names.empty()) names.emplace_back(CameraSettings{}.name);
  if (names.size() > most_cameras)
    throw UsageError("{} cameras are too many: use at most {}", names.size(), most_cameras);
  return names;
}

/// With the rules and features that its entries name, all at their defaults.
CameraSettings blank_camera(const std::string& name, const config::Entries& own) {
  CameraSettings camera{.name = name};
  camera.rules = named_rules(own, camera.prefix() + "rule.");
  for (const std::string& key : config::names_under(own, camera.prefix() + "features."))
    camera.source.device.features.push_back({key});
  if (std::ranges::count(camera.rules, manual_cause, &RuleSettings::name) > 0)
    throw UsageError("{}rule.manual: that name marks events triggered by hand, so choose another",
                     camera.prefix());
  return camera;
}

}  // namespace

config::Schema Settings::schema() {
  config::Schema schema;
  const config::Section section(schema);
  control.declare(section.under("control"));
  recording.declare(section.under("recording"));
  readings.declare(section.under("readings"));
  hooks.declare(section.under("hooks"));
  jobs.declare(section.under("jobs"));
  for (CameraSettings& camera : cameras) camera.declare(section.under("camera").under(camera.name));
  return schema;
}

void Settings::check_reload(const Settings& next) const {
  if (next.control != control || next.recording != recording || next.readings != readings ||
      next.jobs.dir != jobs.dir || next.camera_names() != camera_names())
    throw UsageError(
        "the list of cameras, control.*, recording.*, readings.* and jobs.dir change only with a "
        "restart");
}

std::vector<std::string> Settings::camera_names() const {
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &CameraSettings::name);
  return names;
}

std::vector<std::filesystem::path> Settings::open_dirs() const {
  std::vector dirs = jobs.roots;
  dirs.insert(dirs.end(), {recording.dir, jobs.dir});
  if (recording.second_dir) dirs.push_back(*recording.second_dir);
  return dirs;
}

bool is_within(std::string_view key, std::string_view table) {
  return key.starts_with(table) && (key.size() == table.size() || key[table.size()] == '.');
}

config::Entries entries_within(const config::Entries& entries, std::string_view table) {
  config::Entries found;
  std::ranges::copy_if(entries, std::back_inserter(found),
                       [&](const config::Entry& entry) { return is_within(entry.key, table); });
  return found;
}

std::string complete_key(const std::string& key, const std::vector<std::string>& cameras,
                         const std::string& origin) {
  static const config::Values daemons_own = [] {
    Settings defaults;
    return config::values_of(defaults.schema());
  }();
  const std::string table = key.substr(0, key.find('.'));
  const auto is_in_table = [&](const auto& setting) { return is_within(setting.first, table); };
  if (table == "camera" || std::ranges::any_of(daemons_own, is_in_table)) return key;
  if (cameras.size() > 1)
    throw UsageError(
        "{0}: {1:.200} does not say which camera: write camera.NAME.{1:.200}, with NAME one of {2}",
        origin, key, fmt::join(cameras, ", "));
  return fmt::format("camera.{}.{}", cameras.front(), key);
}

GivenSettings gather_settings(const SettingsInput& input) {
  config::Entries entries = gather(input);
  const std::vector<std::string> names = cameras_in(entries);
  if (input.camera && std::ranges::find(names, *input.camera) == names.end())
    throw UsageError("--camera {}: the settings name only {}", *input.camera,
                     fmt::join(names, ", "));
  const std::vector<std::string> kept = input.camera ? std::vector{*input.camera} : names;
  for (config::Entry& entry : entries) entry.key = complete_key(entry.key, kept, entry.origin);

  for (const CameraSettings& camera : resolve_settings(entries, names).cameras) {
    if (input.backend)
      entries.push_back(
          {.key = camera.prefix() + "backend", .value = *input.backend, .origin = "--backend"});
    std::vector<RuleSettings> rules = camera.rules;
    add_default_rule(rules);
    if (rules.size() > camera.rules.size())
      entries.push_back(
          {.key = camera.prefix() + "rule." + rules.back().name, .origin = default_origin});
    if (std::ranges::count(kept, camera.name) == 0)
      std::erase_if(entries, [&](const config::Entry& entry) {
        return is_within(entry.key, "camera." + camera.name);
      });
  }
  return {entries, kept};
}

config::Schema resolve_camera(CameraSettings& camera, const config::Entries& own) {
  camera = blank_camera(camera.name, own);
  config::Schema schema;
  camera.declare(config::Section(schema, camera.prefix()));
  config::assign(schema, own);
  return schema;
}

Settings resolve_settings(const config::Entries& entries, const std::vector<std::string>& cameras) {
  Settings settings{.jobs = {.chains = jobs::named_chains(entries)}};
  for (const std::string& name : cameras)
    settings.cameras.push_back(blank_camera(name, entries_within(entries, "camera." + name)));
  config::assign(settings.schema(), entries);
  return settings;
}

Settings load_settings(const SettingsInput& input) {
  const GivenSettings given = gather_settings(input);
  return resolve_settings(given.entries, given.cameras);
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
