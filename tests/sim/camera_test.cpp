#include <algorithm>
#include <cmath>
#include <numbers>

#include "capture/sim/random.hpp"
#include "picture.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

double mean_product(const std::vector<double>& a, const std::vector<double>& b, int lag = 0) {
  double sum = 0;
  for (std::size_t i = lag; i < a.size(); ++i) sum += a[i] * b[i - lag];
  return sum / (a.size() - lag);
}

TEST(Camera, BlackIsAddedToEveryPixel) {
  Scene scene = clean_scene();
  const double without = picture(scene, 0).mean();
  scene.black = 0.05;
  EXPECT_NEAR(picture(scene, 0).mean() - without, 0.05, 1e-4);
}

TEST(Camera, MottleReachesNearlyItsDepth) {
  Scene scene = clean_scene();
  const Picture plain = picture(scene, 0);
  scene.mottle = {.depth = 0.3, .size = 4};
  const Picture mottled = picture(scene, 0);
  double deepest = 0;
  for (std::size_t i = 0; i < plain.values.size(); ++i)
    deepest = std::max(deepest, std::abs(mottled.values[i] / plain.values[i] - 1));
  EXPECT_NEAR(deepest, 0.28, 0.021);
}

TEST(Noise, TailsAreGaussian) {
  std::vector<float> values(1 << 22);
  sim::Random(7, sim::Use::noise).fill_normal(values);
  for (const double limit : {0.0, 0.5, 1.0, 2.0, 3.0, 3.5, 4.0, 4.5}) {
    const double expected = values.size() * std::erfc(limit / std::numbers::sqrt2) / 2;
    for (const int sign : {-1, 1})
      EXPECT_NEAR(std::ranges::count_if(values, [&](float z) { return sign * z > limit; }),
                  expected, 4 * std::sqrt(expected))
          << sign * limit;
  }
}

TEST(Noise, HasItsLevelAndNoPattern) {
  for (const double brightness : {0.2, 1.0}) {
    Scene scene = clean_scene(200, 200);
    scene.brightness = brightness;
    const Picture truth = picture(scene, 0);
    scene.noise = {.read = 0.004, .shot = 0.02};
    const auto deviations = [&](FrameNumber frame) {
      std::vector<double> z = picture(scene, frame).values;
      for (std::size_t i = 0; i < z.size(); ++i)
        z[i] = (z[i] - truth.values[i]) / std::hypot(0.004, 0.02 * std::sqrt(truth.values[i]));
      return z;
    };
    const auto first = deviations(0);
    EXPECT_NEAR(mean_product(first, first), 1, 0.03);
    for (const int lag : {1, 2, 5, 200, 201})
      EXPECT_NEAR(mean_product(first, first, lag), 0, 0.02) << lag;
    for (const FrameNumber frame : {1LL, 1LL << 16, 1LL << 32})
      EXPECT_NEAR(mean_product(first, deviations(frame)), 0, 0.02) << frame;
  }
}

TEST(Camera, BandingOffsetsWholeRowsAnewInEachFrame) {
  Scene scene = clean_scene(8, 2000);
  const Picture truth = picture(scene, 0);
  scene.banding = 0.01;
  const auto offsets = [&](FrameNumber frame, int x) {
    const Picture banded = picture(scene, frame);
    std::vector<double> column(scene.height);
    for (int y = 0; y < scene.height; ++y) column[y] = (banded.at(x, y) - truth.at(x, y)) / 0.01;
    return column;
  };
  EXPECT_NEAR(mean_product(offsets(0, 0), offsets(0, 7)), 1, 0.1);
  EXPECT_NEAR(mean_product(offsets(0, 0), offsets(0, 0), 1), 0, 0.1);
  EXPECT_NEAR(mean_product(offsets(0, 0), offsets(1, 0)), 0, 0.1);
}

TEST(Camera, HotPixelsBlinkInFixedPlaces) {
  Scene scene = clean_scene(32, 32);
  scene.hot_pixels = 8.0 / 1024;
  Simulator simulator(scene);
  std::vector<int> times_on(1024);
  for (int sample = 0; sample < 100; ++sample) {
    const Picture frame = picture(simulator, 200 * sample);
    for (int i = 0; i < 1024; ++i) times_on[i] += frame.values[i] == 1;
  }
  std::erase(times_on, 0);
  EXPECT_EQ(times_on.size(), 8);
  EXPECT_THAT(times_on, testing::Each(testing::AllOf(testing::Gt(10), testing::Lt(50))));
}

/// How far shake moves the centre of gravity of an unsaturated glare spot downwards.
std::vector<double> downward_shifts(sim::Shake shake, int frames) {
  Scene scene = clean_scene(96, 96);
  scene.brightness = 0;
  scene.glare = true;
  scene.steps = {{.frame = 0, .factor = 0.05}};
  const auto height = [](const Picture& frame) {
    double moment = 0;
    for (int y = 0; y < frame.height; ++y) moment += y * frame.mean({0, y, frame.width, 1});
    return moment / (frame.height * frame.mean());
  };
  const double rest = height(picture(scene, 0));
  scene.shake = shake;
  Simulator simulator(scene);
  std::vector<double> shifts(frames);
  for (int frame = 0; frame < frames; ++frame)
    shifts[frame] = height(picture(simulator, frame)) - rest;
  return shifts;
}

TEST(Camera, ShakeSwingsByItsSizeAtItsFrequency) {
  const auto shifts = downward_shifts({.pixels = 0.25, .hz = 25}, 40);
  EXPECT_NEAR(std::ranges::max(shifts), 0.25, 0.005);
  for (int frame = 0; frame < 20; ++frame) EXPECT_NEAR(shifts[frame + 20], -shifts[frame], 0.005);
}

TEST(Camera, RandomShakeFillsItsRange) {
  const auto shifts = downward_shifts({.pixels = 1.5}, 200);
  EXPECT_NEAR(std::ranges::max(shifts), 1.45, 0.055);
  EXPECT_NEAR(std::ranges::min(shifts), -1.45, 0.055);
  EXPECT_NEAR(mean_product(shifts, shifts, 1), 0, 0.2);
}

TEST(Camera, AMosaicWeakensRedAndBlue) {
  Scene scene = clean_scene();
  const Picture mono = picture(scene, 0);
  scene.mosaic = Mosaic::grbg;
  const Picture bayer = picture(scene, 0);
  const auto response = [&](int x, int y) { return bayer.at(x, y) / mono.at(x, y); };
  EXPECT_THAT((std::vector{response(4, 2), response(5, 2), response(4, 3), response(5, 3)}),
              testing::Pointwise(testing::DoubleNear(1e-3), {1.0, 0.7, 0.5, 1.0}));
  EXPECT_EQ(Simulator(scene).info().layout.mosaic, Mosaic::grbg);
}

TEST(Camera, DepthChangesOnlyTheRounding) {
  Scene scene{.width = 33, .height = 17, .bits = 16, .glare = true};
  const Picture finest = picture(scene, 3);
  for (scene.bits = 8; scene.bits < 16; ++scene.bits)
    EXPECT_THAT(picture(scene, 3).values,
                testing::Pointwise(testing::DoubleNear(0.76 / (1 << scene.bits)), finest.values));
}

TEST(Camera, CompressionRepeatsBlocksUntilAKeyFrame) {
  Scene scene{.width = 132, .height = 125};
  const Picture source = picture(scene, 9);
  scene.compression = sim::Compression{.key_every = 10};
  const auto share_repeated = [&](FrameNumber frame) {
    const Picture before = picture(scene, frame - 1);
    const Picture after = picture(scene, frame);
    int repeated = 0;
    for (std::size_t i = 0; i < after.values.size(); ++i)
      repeated += after.values[i] == before.values[i];
    return 1.0 * repeated / after.values.size();
  };
  EXPECT_GT(share_repeated(9), 0.75);
  EXPECT_LT(share_repeated(10), share_repeated(9) - 0.2);
  std::vector<double> errors = picture(scene, 9).values;
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] -= source.values[i];
  EXPECT_LT(std::sqrt(mean_product(errors, errors)), scene.compression->step / 3);
}

}  // namespace
}  // namespace camtrig::test
