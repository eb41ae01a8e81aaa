#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "capture/recording_settings.hpp"
#include "daemon/readings_log.hpp"
#include "pipeline/camera_settings.hpp"

namespace camtrig {

struct Settings {
  RecordingSettings recording;
  ReadingsLogSettings readings;
  std::vector<CameraSettings> cameras;  ///< At least one.

  void declare(const config::Section& section);
};

/// Where the user gave settings; each overrides those before it.
struct SettingsInput {
  std::optional<std::filesystem::path> file;
  std::vector<std::string> assignments;  ///< KEY=VALUE
  std::optional<std::string> backend;    ///< For every camera.
  std::optional<std::string> camera;     ///< Keep only this one, and let short keys mean it.
};

/// Throws UsageError at an unknown key or a wrong value.
Settings load_settings(const SettingsInput& input);

/// The settings of the one camera that a command works with.
CameraSettings load_camera_settings(const SettingsInput& input);

/// The same, with a command's INPUT as the source.
CameraSettings load_clip_settings(const SettingsInput& input, const std::string& clip);

/// Logs the settings that the camera's source ignores.
void warn_of_unused(const CameraSettings& camera);

}  // namespace camtrig
