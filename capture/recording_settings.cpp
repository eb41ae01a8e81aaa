#include "capture/recording_settings.hpp"

namespace camtrig {

void RecordingSettings::declare(const config::Section& section) {
  section.add("dir", dir, config::path(), "Where `serve` saves recordings.");
}

}  // namespace camtrig
