#include "tests/motion/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "capture/sim/named_scenes.hpp"
#include "capture/sim/simulator.hpp"
#include "core/error.hpp"
#include "tests/motion/rig.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {
namespace {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  bool chance(double share) { return between(0, 1) < share; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

void vary_rig(Scene& scene, Dice& dice) {
  if (dice.chance(0.6)) scene.mottle = {dice.between(0.1, 0.4), dice.between(2, 16)};
  const double noisiness = dice.between(0.5, 1.3);
  scene.noise = {scene.noise.read * noisiness, scene.noise.shot * noisiness};
  if (dice.chance(0.3)) scene.black = dice.between(0, 0.06);
  if (dice.chance(0.2)) scene.mosaic = Mosaic::rggb;
  if (scene.flicker) scene.flicker->hz = dice.one_of({100, 120});
  if (scene.second_lamp) scene.second_lamp->hz = dice.one_of({100, 120});
  if (scene.led) scene.led->hz = scene.fps * dice.between(1.1, 1.9);
  if (scene.shake && dice.chance(0.5)) scene.shake->hz.reset();
  scene.banding *= dice.between(0.5, 2);
  scene.hot_pixels *= dice.between(1, 4);
}

void vary_timing(Scene& scene, Dice& dice) {
  const std::int64_t epoch = epoch_frames(scene.fps);
  const auto start = static_cast<FrameNumber>(epoch * dice.between(1.1, 3.5));
  scene.frames = start + 60 + 2 * epoch;
  for (sim::Happening& happening : scene.happenings) {
    happening.first = start;
    happening.every = 0;
    happening.opaque = dice.chance(0.5);
    // An opaque object that moves must differ from all of the backdrop.
    const bool moves = happening.kind == sim::Kind::large || happening.kind == sim::Kind::creeper ||
                       happening.kind == sim::Kind::arrival;
    if (happening.opaque && moves) happening.contrast = dice.one_of({-0.8, 1.0});
  }
  if (scene.drift)
    scene.drift = {dice.one_of({-0.15, 0.15}),
                   static_cast<std::int64_t>(epoch * dice.between(4, 10))};
  for (sim::Step& step : scene.steps) {
    step.frame = dice.chance(0.3) ? start - 2 : dice.between(epoch, start);
    if (step.factor > 1) step.factor = dice.one_of({0.85, 1.15});
  }
}

}  // namespace

std::vector<std::string> disturbance_pairs() {
  std::vector<std::string> pairs;
  for (std::size_t a = 0; a < disturbances.size(); ++a)
    for (std::size_t b = a + 1; b < disturbances.size(); ++b)
      pairs.push_back(fmt::format("{}+{}", disturbances[a], disturbances[b]));
  return pairs;
}

Scene draw_trial(const std::string& name, std::uint64_t seed, std::optional<double> fps) {
  Dice dice(seed);
  Scene scene =
      named_scene(name, {.width = static_cast<int>(dice.between(96, 200)),
                         .height = static_cast<int>(dice.between(72, 150)),
                         .bits = dice.one_of({8, 8, 10, 12, 16}),
                         .fps = fps.value_or(dice.one_of({25, 30, 90, 250, 500, 1000, 1000, 2000})),
                         .seed = seed});
  vary_rig(scene, dice);
  vary_timing(scene, dice);
  return scene;
}

bool is_right(const Scene& scene, std::span<const FrameNumber> events) {
  return std::ranges::equal(
      events, event_frames(scene, *scene.frames),
      [](FrameNumber event, FrameNumber truth) { return event >= truth && event <= truth + 2; });
}

std::string describe(const Scene& scene) {
  return fmt::format("seed {}, {}x{}, {} bits, {} fps, happenings at [{}]", scene.seed, scene.width,
                     scene.height, scene.bits, scene.fps,
                     fmt::join(event_frames(scene, *scene.frames), " "));
}

std::vector<FrameNumber> events_through_codec(Scene scene,
                                              const std::vector<std::string>& options) {
  scene.bits = 8;
  scene.mosaic = Mosaic::none;
  const TempDir folder;
  const std::string raw = folder / "clip.raw";
  const std::string video = folder / "clip.avi";
  Simulator simulator(scene);
  std::vector<char> pixels(simulator.info().layout.bytes());
  for (std::ofstream file(raw, std::ios::binary);
       simulator.read(std::as_writable_bytes(std::span(pixels)));)
    file.write(pixels.data(), std::ssize(pixels));

  const std::string size = fmt::format("{}x{}", scene.width, scene.height);
  const std::string fps = fmt::format("{}", scene.fps);
  std::vector<std::string> command{"ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "gray"};
  command.insert(command.end(), {"-s", size, "-r", fps, "-i", raw, "-threads", "1"});
  command.insert(command.end(), {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,format=yuv420p"});
  command.insert(command.end(), options.begin(), options.end());
  command.push_back(video);
  if (const Outcome outcome = run(command); outcome.status != 0)
    throw Error("ffmpeg failed: {}", outcome.err);
  return watch(*open_reader(video)).events;
}

}  // namespace camtrig::test
