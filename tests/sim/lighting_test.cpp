#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "picture.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

/// A region's brightness in the first frames, relative to the same scene in steady light.
std::vector<double> gains(const Scene& scene, int frames, const Region& region) {
  Scene steady = clean_scene(scene.width, scene.height);
  steady.seed = scene.seed;
  const double base = picture(steady, 0).mean(region);
  Simulator simulator(scene);
  std::vector<double> result(frames);
  for (int frame = 0; frame < frames; ++frame)
    result[frame] = picture(simulator, frame).mean(region) / base;
  return result;
}

/// The amplitude and phase of the part of a series that makes `cycles` cycles.
std::complex<double> component(const std::vector<double>& series, int cycles) {
  std::complex<double> sum;
  for (std::size_t i = 0; i < series.size(); ++i)
    sum += series[i] * std::polar(2.0, -2 * std::numbers::pi * cycles * i / series.size());
  return sum / static_cast<double>(series.size());
}

constexpr Region corner{0, 0, 8, 8};

TEST(Lighting, FlickerHasItsDepthAndFrequency) {
  expect_property([] {
    Scene scene = clean_scene(8, 8);
    scene.seed = pick(0, 1'000'000);
    scene.fps = pick(25, 500'000);
    const int cycles = pick(1, 24);
    scene.flicker = {.depth = pick(0, 60) / 100.0, .hz = scene.fps * cycles / 50};
    const double depth = std::abs(component(gains(scene, 50, corner), cycles));
    RC_ASSERT(std::abs(depth - scene.flicker->depth) < 1e-3);
  });
}

TEST(Lighting, TheSecondLampFlickersOnOneSide) {
  Scene scene = clean_scene();
  scene.second_lamp = sim::Flicker{.depth = 0.2, .hz = 120};
  EXPECT_NEAR(std::abs(component(gains(scene, 50, {0, 12, 4, 8}), 6)), 0.19, 0.015);
  EXPECT_LT(std::abs(component(gains(scene, 50, {44, 12, 4, 8}), 6)), 0.02);
}

TEST(Lighting, ARollingShutterSeesLowerRowsLater) {
  Scene scene = clean_scene();
  scene.flicker = sim::Flicker{.hz = 100};
  scene.rolling_shutter = 0.8;
  const auto top = component(gains(scene, 10, {0, 0, 48, 1}), 1);
  const auto middle = component(gains(scene, 10, {0, 16, 48, 1}), 1);
  EXPECT_NEAR(std::arg(middle / top) / (2 * std::numbers::pi), 0.4 / 10, 1e-3);
}

TEST(Lighting, AnLedIsDeepAndAliased) {
  Scene scene = clean_scene(8, 8);
  scene.led = sim::Led{.depth = 0.8, .hz = 1070, .duty = 0.4};
  const auto series = gains(scene, 100, corner);
  EXPECT_NEAR(std::ranges::min(series), 0.2, 1e-3);
  EXPECT_NEAR(std::ranges::max(series), 1, 1e-3);
  EXPECT_NEAR(component(series, 0).real() / 2, 0.2 + 0.8 * 0.4, 0.01);
  EXPECT_GT(std::abs(component(series, 7)), 0.4);
}

TEST(Lighting, DriftIsGradualAndReturns) {
  Scene scene = clean_scene(8, 8);
  scene.drift = sim::Drift{.change = 0.15, .frames = 100};
  const auto series = gains(scene, 201, corner);
  EXPECT_NEAR(series[0], 1, 1e-3);
  EXPECT_NEAR(series[100], 1.15, 1e-3);
  EXPECT_NEAR(series[200], 1, 1e-3);
  for (int frame = 1; frame <= 200; ++frame) EXPECT_NEAR(series[frame], series[frame - 1], 0.003);
}

TEST(Lighting, StepsComeAtTheirFramesAndMultiply) {
  Scene scene = clean_scene(8, 8);
  scene.brightness = 0.5;
  scene.steps = {{.frame = 1, .factor = 1.2}, {.frame = 3, .factor = 0.25}};
  EXPECT_THAT(gains(scene, 4, corner),
              testing::Pointwise(testing::DoubleNear(1e-3), {0.5, 0.6, 0.6, 0.15}));
}

TEST(Lighting, GlareSaturatesEvenInTheDark) {
  Scene scene = clean_scene(128, 128);
  scene.brightness = 0.2;
  EXPECT_LT(std::ranges::max(picture(scene, 0).values), 0.121);
  scene.glare = true;
  EXPECT_GT(std::ranges::count(picture(scene, 0).values, 1.0), 0.04 * 128 * 128);
}

}  // namespace
}  // namespace camtrig::test
