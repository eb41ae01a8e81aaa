#pragma once

#include <filesystem>

#include "config/schema.hpp"

namespace camtrig {

/// The keys under `recording.`. They change only with a restart.
struct RecordingSettings {
  std::filesystem::path dir = "recordings";

  void declare(const config::Section& section);
  bool operator==(const RecordingSettings&) const = default;
};

}  // namespace camtrig
