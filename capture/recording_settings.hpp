#pragma once

#include <filesystem>
#include <optional>

#include "config/schema.hpp"

namespace camtrig {

/// The keys under `recording.`. They change only with a restart.
struct RecordingSettings {
  std::filesystem::path dir = "recordings";
  std::optional<std::filesystem::path> second_dir;
  bool retry = true;
  std::optional<config::Amount> warn_below;
  std::optional<config::Amount> keep_size;
  std::optional<double> keep_days;

  void declare(const config::Section& section);
  bool operator==(const RecordingSettings&) const = default;
};

}  // namespace camtrig
