#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/recording_settings.hpp"
#include "daemon/control/control_settings.hpp"
#include "daemon/readings/readings_log.hpp"
#include "daemon/watch/hooks.hpp"
#include "pipeline/camera_settings.hpp"
#include "processing/jobs/job_settings.hpp"

namespace camtrig {

constexpr const char* default_origin = "default";

struct Settings {
  control::ControlSettings control;
  RecordingSettings recording;
  ReadingsLogSettings readings;
  HookSettings hooks;
  jobs::JobSettings jobs;
  std::vector<CameraSettings> cameras;  ///< At least one.

  /// Bound to this object.
  config::Schema schema();
  /// Throws UsageError unless a running daemon can go over to `next`, its cameras' own keys apart.
  void check_reload(const Settings& next) const;

  std::vector<std::string> camera_names() const;
  /// Where the daemon keeps its own small files.
  std::filesystem::path state_dir() const { return recording.dir / "state"; }
  /// Where a path that comes over the socket may lie.
  std::vector<std::filesystem::path> open_dirs() const;
};

/// Where the user gave settings; each overrides those before it.
struct SettingsInput {
  std::optional<std::filesystem::path> file;
  std::vector<std::string> assignments;  ///< KEY=VALUE
  std::optional<std::string> backend;    ///< For every camera.
  std::optional<std::string> camera;     ///< Keep only this one, and let short keys mean it.
};

/// What those give, under full keys, with the default rule where it is needed.
struct GivenSettings {
  config::Entries entries;
  std::vector<std::string> cameras;  ///< Those that are kept.
};

// Each throws UsageError at an unknown key or a wrong value.

GivenSettings gather_settings(const SettingsInput& input);
/// Works `camera` out anew from its own entries. Returns its schema, which is bound to it.
config::Schema resolve_camera(CameraSettings& camera, const config::Entries& own);
Settings resolve_settings(const config::Entries& entries, const std::vector<std::string>& cameras);
Settings load_settings(const SettingsInput& input);

/// The settings of the one camera that a command works with.
CameraSettings load_camera_settings(const SettingsInput& input);

/// The same, with a command's INPUT as the source.
CameraSettings load_clip_settings(const SettingsInput& input, const std::string& clip);

/// With one camera, `camera.NAME.` may be left out of its keys.
std::string complete_key(const std::string& key, const std::vector<std::string>& cameras,
                         const std::string& origin);

/// Whether a dotted key is `table`, or under it.
bool is_within(std::string_view key, std::string_view table);

config::Entries entries_within(const config::Entries& entries, std::string_view table);

/// Logs the settings that the camera's source ignores.
void warn_of_unused(const CameraSettings& camera);

}  // namespace camtrig
