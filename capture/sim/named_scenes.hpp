#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "capture/sim/scene.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

struct SimulatorOptions {
  std::optional<int> width, height, bits;
  std::optional<double> fps;
  std::optional<std::int64_t> frames;
  std::uint64_t seed = 1;
  bool endless = false;  ///< Without `frames`: never end, instead of after three happenings.
};

/// One of the words that make up a scene's name.
struct ScenePart {
  std::string_view name;
  std::string_view help;
  void (*add_to)(Scene&);
};

/// Happenings, then disturbances.
std::span<const ScenePart> scene_parts();

/// The scene for parts joined by '+', such as "drop+flicker". Throws UsageError.
Scene named_scene(std::string_view name, const SimulatorOptions& options);

std::unique_ptr<FrameReader> open_simulator(std::string_view name, const SimulatorOptions& options);

}  // namespace camtrig
