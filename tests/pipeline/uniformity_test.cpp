#include <cmath>
#include <numbers>
#include <random>

#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr double turn = 2 * std::numbers::pi;

Readings read(const RuleSettings& rule, const Script& script, Story* story = nullptr) {
  CameraSettings camera = spark_camera(0, 0);
  camera.rules = {rule};
  Readings readings;
  Pipeline pipeline(camera, play(script), {.observer = keep_readings(readings)});
  const Story told = follow(pipeline);
  if (story != nullptr) *story = told;
  return readings;
}

/// An evenly lit scene with a little noise, whose light is `wave(seconds)` times the usual.
Script lit_by(double fps, double seconds, const std::function<double(double)>& wave) {
  Script script{
      .layout = make_layout(11, 11, 12), .frames = std::lround(fps * seconds), .fps = fps};
  paint_with(script, [=, noise = std::minstd_rand()](FrameNumber frame, int /*x*/,
                                                     int /*y*/) mutable {
    return 1500 * wave(static_cast<double>(frame) / fps) + static_cast<double>(noise() % 41) - 20;
  });
  return script;
}

TEST(Uniformity, ReadsAVignetteWithinHalfAPercent) {
  expect_property([] {
    Script script{.layout = make_layout(pick(60, 150), pick(60, 150), *rc::gen::element(8, 12, 16)),
                  .frames = 1};
    const FrameLayout layout = script.layout;
    const double fall = pick(0, 40) / 100.0;
    const double dark = 0.05 * layout.full_scale();
    const auto light = [&](double across, double down) {
      return 0.8 * (1 - fall * (std::pow(across - 0.4, 2) + std::pow(down - 0.5, 2)));
    };
    std::minstd_rand dither(pick(1, 1000));
    paint_with(script, [&](FrameNumber /*frame*/, int x, int y) {
      return dark +
             layout.full_scale() * light((x + 0.5) / layout.width, (y + 0.5) / layout.height) +
             static_cast<double>(dither() % 1000) / 1000 - 0.5;
    });
    std::vector<double> cells;
    for (int i = 0; i < 11; ++i)
      for (int j = 0; j < 11; ++j) cells.push_back(light((i + 0.5) / 11, (j + 0.5) / 11));
    const auto [low, high] = std::ranges::minmax(cells);
    RC_ASSERT(std::abs(read({"u", UniformitySettings{.dark = dark}}, script)[0].at("min_max") /
                           (low / high) -
                       1) < 0.005);
  });
}

TEST(Uniformity, GivesEachReadingOfKnownCells) {
  Script script{.layout = make_layout(40, 10, 8), .frames = 1};
  paint_with(script, [](FrameNumber /*frame*/, int x, int y) {
    return y == 0 && x < 10 ? 0 : std::array{55, 155, 255, 0}.at(x / 10);
  });
  const auto row = read({"u",
                         UniformitySettings{.grid = {{4, 1}}, .dark = 5},
                         true,
                         {},
                         {{30, 0, 10, 10}, {0, 0, 10, 1}}},
                        script)[0];
  EXPECT_DOUBLE_EQ(row.at("min_max"), 0.2);
  EXPECT_DOUBLE_EQ(row.at("mean"), 150);
  EXPECT_DOUBLE_EQ(row.at("spread"), 200.0 / 150);
  EXPECT_NEAR(row.at("cv"), std::sqrt(20000.0 / 3) / 150, 1e-9);
  EXPECT_DOUBLE_EQ(row.at("saturated"), 1.0 / 3);
}

TEST(Flicker, EveryReadingOfASineIsWithinAPointAndAHertz) {
  expect_property([] {
    const double fps = *rc::gen::element(300.0, 500.0, 1000.0, 2500.0, 20000.0,
                                         static_cast<double>(pick(300, 9000)));
    const double hz = *rc::gen::element(100.0, 120.0, static_cast<double>(pick(90, 130)));
    const double depth = pick(2, 60) / 100.0;
    const double phase = pick(0, 99) / 100.0;
    const Readings readings =
        read({"u", UniformitySettings{}}, lit_by(fps, std::max(0.25, 150 / fps), [=](double t) {
               return 1 + depth * std::sin(turn * (hz * t + phase));
             }));
    RC_ASSERT(readings.back().contains("flicker_hz"));
    for (const auto& row : readings) {
      if (!row.contains("flicker_percent")) continue;
      RC_ASSERT(std::abs(row.at("flicker_percent") - 100 * depth) < 1);
      RC_ASSERT(std::abs(row.at("flicker_hz") - hz) < 1);
    }
  });
}

TEST(Flicker, ReadsOtherWavesThroughDriftAndLostFrames) {
  Script square = lit_by(
      5000, 0.5, [](double t) { return (1 + t / 5) * (std::fmod(120 * t, 1) < 0.25 ? 1.5 : 0.5); });
  square.lost = {2000, 2100, 2101};
  const auto switched = read({"u", UniformitySettings{}}, square).back();
  EXPECT_NEAR(switched.at("flicker_percent"), 50, 1);
  EXPECT_NEAR(switched.at("flicker_hz"), 120, 1);
  EXPECT_NEAR(switched.at("flicker_index"), 0.25, 0.01);

  const auto rectified =
      read({"u", UniformitySettings{}},
           lit_by(20000, 0.3,
                  [](double t) { return 0.7 + 0.6 * std::abs(std::sin(turn * 50 * t)); }))
          .back();
  EXPECT_NEAR(rectified.at("flicker_percent"), 30, 1);
  EXPECT_NEAR(rectified.at("flicker_hz"), 100, 1);
}

TEST(Flicker, SteadyLightHasNoFrequency) {
  for (const auto& row :
       read({"u", UniformitySettings{}}, lit_by(1000, 2, [](double /*t*/) { return 1; }))) {
    EXPECT_FALSE(row.contains("flicker_hz"));
    EXPECT_LT(row.contains("flicker_percent") ? row.at("flicker_percent") : 0, 0.5);
  }
}

TEST(Flicker, SaysWhenTheRateIsTooLowToTell) {
  CameraSettings camera = spark_camera(0, 0);
  camera.rules = {{"u", UniformitySettings{}}};
  const Script slow{.fps = 100};
  EXPECT_THAT(Pipeline(camera, play(slow), {}).facts().caveats, ElementsAre(HasSubstr("too low")));
}

TEST(Limits, HaveHysteresisAndBreakWhenTheReadingGoesMissing) {
  const std::array left{200, 161, 159, 161, 163, 159, 200, 0, 200};
  Script script{.layout = make_layout(20, 10, 8), .frames = std::ssize(left)};
  paint_with(script, [&](FrameNumber frame, int x, int /*y*/) {
    return x < 10 || frame == 7 ? left.at(frame) : 200;
  });
  UniformitySettings settings{.grid = {{2, 1}}};
  settings.limits.of("min_max").min = 0.8;
  // Flicker needs more frames than there are, which breaks no limit.
  settings.limits.of("flicker_percent").max = 1;

  Story story;
  read({"u", settings}, script, &story);
  const auto at = [](FrameNumber frame) { return Field(&Alarm::frame, frame); };
  ASSERT_THAT(story.alarms, ElementsAre(at(2), at(4), at(5), at(6), at(7), at(8)));
  EXPECT_EQ(story.alarms[0].reason, "min_max is 0.795, under its limit of 0.8");
  EXPECT_EQ(story.alarms[4].reason, "min_max cannot be read");

  read({.name = "u", .kind = settings, .action = Action::record}, script, &story);
  EXPECT_THAT(story.event_frames(), ElementsAre(2, 5, 7));
}

}  // namespace
}  // namespace camtrig::test
