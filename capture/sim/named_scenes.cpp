#include "capture/sim/named_scenes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "capture/sim/simulator.hpp"
#include "core/error.hpp"

namespace camtrig {
namespace {

using sim::Kind;

/// Frames from one happening to the next.
std::int64_t interval(const Scene& scene) {
  return std::max<std::int64_t>(200, std::llround(scene.fps));
}

/// Well after the rules have learnt the background.
FrameNumber first_happening(const Scene& scene) { return (interval(scene) + 1) / 2; }

template <Kind What>
void repeat(Scene& scene) {
  scene.happenings.push_back(
      {.kind = What, .first = first_happening(scene), .every = interval(scene)});
}

constexpr auto parts = std::to_array<ScenePart>({
    {"still", "nothing happens", [](Scene&) {}},
    {"drop", "a drop falls through the frame", repeat<Kind::drop>},
    {"large", "a large object enters and crosses the frame", repeat<Kind::large>},
    {"speck", "a 6x6 object of 30% contrast shows for 20 frames", repeat<Kind::speck>},
    {"patch", "a 32x32 object of 6% contrast shows for 20 frames", repeat<Kind::patch>},
    {"streak", "a line one pixel wide shows in one frame", repeat<Kind::streak>},
    {"creeper", "a resting object starts to move by 2 pixels a frame", repeat<Kind::creeper>},
    {"arrival", "an object enters and comes to rest; next time it leaves", repeat<Kind::arrival>},
    {"flash", "30% more light in one frame", repeat<Kind::flash>},
    {"lightning", "50% more light in one frame",
     [](Scene& scene) {
       repeat<Kind::flash>(scene);
       scene.happenings.back().contrast = 0.5;
     }},
    {"spark", "4x4 pixels are nearly saturated for 3 frames", repeat<Kind::spark>},

    {"flicker", "the light flickers by 20% at 100 Hz",
     [](Scene& scene) { scene.flicker = sim::Flicker{}; }},
    {"flicker120", "the light flickers by 20% at 120 Hz",
     [](Scene& scene) { scene.flicker = sim::Flicker{.hz = 120}; }},
    {"two_lamps", "the left of two lamps flickers by 20% at 100 Hz",
     [](Scene& scene) { scene.second_lamp = sim::Flicker{}; }},
    {"led", "80% of the light is switched faster than the frame rate",
     [](Scene& scene) { scene.led = sim::Led{.hz = 1.373 * scene.fps}; }},
    {"drift", "the light slowly rises by 15% and falls again",
     [](Scene& scene) { scene.drift = sim::Drift{.frames = interval(scene)}; }},
    {"exposure_step", "the exposure grows by 15% before the first happening",
     [](Scene& scene) { scene.steps.push_back({.frame = first_happening(scene) * 2 / 3}); }},
    {"lights_off", "the light falls to a quarter after the first happening",
     [](Scene& scene) { scene.steps.push_back({.frame = interval(scene), .factor = 0.25}); }},
    {"dark", "a fifth of the light", [](Scene& scene) { scene.brightness = 0.2; }},
    {"glare", "a saturated spot with a halo", [](Scene& scene) { scene.glare = true; }},
    {"shake", "the picture swings by a quarter of a pixel at 37 Hz",
     [](Scene& scene) { scene.shake = sim::Shake{.hz = 37}; }},
    {"jitter", "the picture jumps at random by up to a quarter of a pixel",
     [](Scene& scene) { scene.shake = sim::Shake{}; }},
    {"hot_pixels", "one pixel in 4,000 blinks to full scale",
     [](Scene& scene) { scene.hot_pixels = 1.0 / 4000; }},
    {"banding", "each row of each frame has a random offset",
     [](Scene& scene) { scene.banding = 0.006; }},
    {"rolling", "a rolling shutter", [](Scene& scene) { scene.rolling_shutter = 0.9; }},
    {"bayer", "an RGGB colour mosaic", [](Scene& scene) { scene.mosaic = Mosaic::rggb; }},
    {"compressed", "the artefacts of a video codec",
     [](Scene& scene) { scene.compression = sim::Compression{}; }},
});

const ScenePart& find_part(std::string_view name) {
  const auto* found = std::ranges::find(parts, name, &ScenePart::name);
  if (found != parts.end()) return *found;
  std::array<std::string_view, parts.size()> names;
  std::ranges::transform(parts, names.begin(), &ScenePart::name);
  throw UsageError(
      "there is no simulated scene '{}': use one of these, or several joined by '+': {}", name,
      fmt::join(names, ", "));
}

}  // namespace

std::span<const ScenePart> scene_parts() { return parts; }

Scene named_scene(std::string_view name, const SimulatorOptions& options) {
  Scene scene;
  scene.width = options.width.value_or(scene.width);
  scene.height = options.height.value_or(scene.height);
  scene.bits = options.bits.value_or(scene.bits);
  scene.fps = options.fps.value_or(scene.fps);
  scene.seed = options.seed;
  scene.frames = options.frames;
  check_scene(scene);
  if (!scene.frames && !options.endless) scene.frames = 3 * interval(scene);
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('+', start), name.size());
    find_part(name.substr(start, end - start)).add_to(scene);
    start = end + 1;
  }
  return scene;
}

std::unique_ptr<FrameReader> open_simulator(std::string_view name,
                                            const SimulatorOptions& options) {
  auto simulator = std::make_unique<Simulator>(named_scene(name, options));
  // A live one is paced, and leaves the other cores to the rules.
  if (!options.endless) simulator->render_ahead();
  return simulator;
}

}  // namespace camtrig
