#pragma once

#include <memory>
#include <optional>
#include <string>

#include "capture/aravis/device_settings.hpp"
#include "capture/source.hpp"
#include "config/schema.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

struct SourceSettings {
  struct Simulation {
    std::optional<int> width, height, bits, frames;
    int seed = 1;

    bool operator==(const Simulation&) const = default;
  };

  std::optional<std::string> source;
  std::optional<double> fps;
  bool loop = false;
  Simulation sim;
  aravis::DeviceSettings device;

  /// The path, if the source is a file or folder.
  std::optional<std::string> file() const;
  /// What follows "aravis:", if the source is a real camera.
  std::optional<std::string> camera() const;
  void declare(const config::Section& section);
  bool operator==(const SourceSettings&) const = default;
};

/// The `source` setting for a command's INPUT: a path, or "sim:NAME".
std::string source_for_input(const std::string& input);

/// The frames of a "file:" or "sim:" source. A live simulation has no end unless it is given one.
std::unique_ptr<FrameReader> open_clip(const SourceSettings& settings, bool live);

/// `prefix` is that of the settings' keys, for messages. A real camera takes seconds to open, and
/// throws a plain Error if it is not to be had.
std::unique_ptr<Source> open_source(const SourceSettings& settings, bool live,
                                    const std::string& prefix);

}  // namespace camtrig
