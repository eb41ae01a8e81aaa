#include <cmath>
#include <random>

#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using Orientation = LaserSettings::Orientation;

double line(double position, double centre, double sigma = 1.5) {
  return std::exp(-std::pow((position - centre) / sigma, 2) / 2);
}

struct Seen {
  Readings readings;
  std::vector<LinePoint> points;  ///< Of the last frame.
  Story story;
};

Seen watch(const RuleSettings& rule, const Script& script) {
  CameraSettings camera = spark_camera(0, 0);
  camera.learn = frames(8);
  camera.rules = {rule};
  Seen seen;
  Pipeline pipeline(
      camera, play(script), {.observer = [&](const FrameReport& frame) {
        keep_readings(seen.readings)(frame);
        seen.points.resize(frame.rules[0].profiles.end - frame.rules[0].profiles.begin);
        for (int i = 0; i < std::ssize(seen.points); ++i)
          seen.points[i] = LaserReporter::point_in(frame.verdicts[0].report.data(), i);
      }});
  seen.story = follow(pipeline);
  return seen;
}

/// Over the profiles of a slanted Gaussian line whose peak is `strength` times full scale.
double rms_error(double strength) {
  const bool vertical = pick(0, 1) == 1;
  Script script{.layout = make_layout(pick(100, 160), pick(100, 160), *rc::gen::element(8, 10, 16)),
                .frames = 1};
  const double start = pick(3000, 6000) / 100.0;
  // Slanted enough to cross the pixel grid at every phase.
  const double slope = pick(10, 100) / (pick(0, 1) == 0 ? 1000.0 : -1000.0);
  const double sigma = pick(10, 30) / 10.0;
  const double floor = pick(0, 12) / 100.0;
  std::mt19937 random(pick(0, 1000));
  std::normal_distribution noise(0.0, 0.004);
  paint_with(script, [&](FrameNumber /*frame*/, int x, int y) {
    return script.layout.full_scale() *
           (floor + noise(random) +
            strength * line(vertical ? x : y, start + slope * (vertical ? y : x), sigma));
  });
  const Seen seen = watch({"l", LaserSettings{.orientation = vertical ? Orientation::vertical
                                                                      : Orientation::horizontal}},
                          script);
  double squares = 0;
  for (int i = 0; i < std::ssize(seen.points); ++i)
    squares += std::pow(
        seen.points[i].position / double{LinePoint::steps_per_pixel} - start - slope * i, 2);
  return std::sqrt(squares / static_cast<double>(seen.points.size()));
}

TEST(Laser, FindsACleanLineWithinThreeHundredthsOfAPixel) {
  expect_property([] { RC_ASSERT(rms_error(pick(60, 85) / 100.0) < 0.03); });
}

TEST(Laser, FindsASaturatedLineWithinSixHundredths) {
  expect_property([] { RC_ASSERT(rms_error(pick(15, 40) / 10.0) < 0.06); });
}

TEST(Laser, TakesTheRunThatItIsToldToAndNoneThatIsMasked) {
  Script script{.layout = make_layout(20, 200, 8), .frames = 1};
  paint_with(script, [](FrameNumber /*frame*/, int /*x*/, int y) {
    return y == 3 ? 255 : 120 * line(y, 40) + 200 * line(y, 90) + 100 * line(y, 150);
  });
  const auto position = [&](RunChoice run, const std::vector<Region>& ignore = {}) {
    return watch({"l", LaserSettings{.run = run}, true, {}, ignore}, script)
        .readings[0]
        .at("position");
  };
  EXPECT_EQ(position(RunChoice::strongest), 90);
  EXPECT_EQ(position(RunChoice::first), 3);
  EXPECT_EQ(position(RunChoice::last), 150);
  EXPECT_EQ(position(RunChoice::first, {{0, 0, 20, 4}}), 40);
}

TEST(Laser, FindsALineThatOneDarkPixelPartsFromALitWall) {
  expect_property([] {
    const bool vertical = pick(0, 1) == 1;
    const int wall_end = pick(11, 60);
    Script script{.layout = make_layout(70, 70, 8), .frames = 1};
    paint_with(script, [&](FrameNumber /*frame*/, int x, int y) {
      const int past_wall = (vertical ? x : y) - wall_end;
      return past_wall == 0 || past_wall > 3 ? 0 : 200;
    });
    const LaserSettings laser{
        .orientation = vertical ? Orientation::vertical : Orientation::horizontal,
        .threshold = 100,
        .max_width = 10};
    RC_ASSERT(watch({"l", laser}, script).readings[0].at("position") == wall_end + 2);
  });
}

/// A level line that lies 2 pixels lower from frame 20, has a bump in 30 and a gap in 40, and is
/// off in 50.
Script eventful_line() {
  Script script{.layout = make_layout(100, 64, 8), .frames = 60};
  paint_with(script, [](FrameNumber frame, int x, int y) {
    const bool dark = frame == 50 || (frame == 40 && x >= 10 && x < 35);
    return dark ? 0 : 200 * line(y, 30 + (frame >= 20 ? 2 : 0) + (frame == 30 && x == 70 ? 5 : 0));
  });
  return script;
}

TEST(Laser, ReadsShiftDeviationAndGapInPixelsAndMillimetres) {
  const Readings rows = watch({"l", LaserSettings{.mm_per_pixel = 0.5}}, eventful_line()).readings;
  EXPECT_FALSE(rows[7].contains("shift"));
  EXPECT_EQ(rows[8].at("shift"), 0);
  EXPECT_EQ(rows[20].at("shift"), 2);
  EXPECT_EQ(rows[20].at("position_mm"), 16);
  EXPECT_EQ(rows[30].at("deviation_mm"), 3.5);
  EXPECT_EQ(rows[40].at("gap"), 25);
  EXPECT_EQ(rows[40].at("valid"), 0.75);
  EXPECT_EQ(rows[40].at("position"), 32);
  EXPECT_EQ(rows[50].at("valid"), 0);
  EXPECT_FALSE(rows[50].contains("position"));
}

TEST(Laser, EachLimitRecordsItsOwnHappening) {
  const auto events = [](const char* reading, double max) {
    LaserSettings settings;
    settings.limits.of(reading).max = max;
    return watch({.name = "l", .kind = settings, .action = Action::record}, eventful_line())
        .story.event_frames();
  };
  EXPECT_THAT(events("shift", 1), ElementsAre(20));
  EXPECT_THAT(events("deviation", 4), ElementsAre(30, 50));
  EXPECT_THAT(events("gap", 0), ElementsAre(40, 50));
  EXPECT_THAT(error_of<UsageError>([&] { events("gap_mm", 1); }), HasSubstr("mm_per_pixel"));
}

TEST(Laser, ALineThatIsOffWhileLearningAlarmsAndIsLearntWhenItComes) {
  Script script{.layout = make_layout(16, 64, 8), .frames = 40};
  paint_with(script, [](FrameNumber frame, int /*x*/, int y) {
    return frame < 16 ? 0 : 200 * line(y, 30);
  });
  LaserSettings settings;
  settings.limits.of("shift").max = 1;
  EXPECT_THAT(watch({"l", settings}, script).story.alarms,
              ElementsAre(Field(&Alarm::frame, 8), Field(&Alarm::frame, 32)));
}

}  // namespace
}  // namespace camtrig::test
