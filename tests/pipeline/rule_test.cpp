#include <algorithm>
#include <random>

#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<FrameNumber> events_of(const RuleSettings& rule, const Script& script) {
  CameraSettings camera = spark_camera(1, 1);
  camera.rules = {rule};
  return follow(camera, script).event_frames();
}

/// Noise around level 100, with `count` pixels at `level` in the frames of `shown`.
Script with_pixels(int count, int level, FrameRange shown) {
  return {.layout = make_layout(64, 64, 8),
          .frames = 400,
          .paint = [=](FrameNumber frame, std::span<std::byte> pixels) {
            std::mt19937 random(frame);
            std::ranges::generate(pixels, [&] { return std::byte(96 + random() % 8); });
            if (frame >= shown.first && frame <= shown.last)
              std::fill_n(pixels.begin(), count, std::byte(level));
          }};
}

TEST(BrightnessRule, IsStrictInLevelAndTrueAtMinPixels) {
  const auto fires = [](const BrightnessSettings& rule, int count, int level) {
    return !events_of({"b", rule}, with_pixels(count, level, {5, 5})).empty();
  };
  EXPECT_TRUE(fires({.above = 200, .min_pixels = 50}, 50, 201));
  EXPECT_FALSE(fires({.above = 200, .min_pixels = 50}, 49, 201));
  EXPECT_FALSE(fires({.above = 200, .min_pixels = 50}, 50, 200));
  EXPECT_TRUE(fires({.below = 10}, 1, 9));
  EXPECT_FALSE(fires({.below = 10}, 1, 10));
}

TEST(BrightnessRule, LooksOnlyInItsRegion) {
  const Script script = with_pixels(10, 255, {5, 5});
  EXPECT_THAT(events_of({"b", BrightnessSettings{.above = 200}, true, Region{9, 0, 5, 5}}, script),
              ElementsAre(5));
  EXPECT_THAT(events_of({"b", BrightnessSettings{.above = 200}, true, Region{10, 0, 5, 5}}, script),
              IsEmpty());
}

TEST(BrightnessRule, RefusesALevelThatNoPixelCanPass) {
  const auto refusal = [](const BrightnessSettings& rule) {
    return error_of<UsageError>([&] { events_of({"b", rule}, {}); });
  };
  EXPECT_THAT(refusal({.above = 255}), HasSubstr("use 0 to 254"));
  EXPECT_THAT(refusal({.below = 0}), HasSubstr("use 1 to 255"));
  EXPECT_THAT(refusal({}), HasSubstr("needs one of"));
  EXPECT_THAT(refusal({.above = 1, .min_pixels = 1000}), HasSubstr("only 768 pixels"));
}

TEST(HistogramRule, FiresWhenEnoughBinsLeaveInItsDirection) {
  // 2,000 pixels leave the two bins of the noise for an empty one.
  const Script script = with_pixels(2000, 220, {100, 102});
  const auto events = [&](Direction direction, int min_bins) {
    return events_of({"h", HistogramSettings{.min_bins = min_bins, .direction = direction}},
                     script);
  };
  EXPECT_THAT(events(Direction::either, 3), ElementsAre(100));
  EXPECT_THAT(events(Direction::either, 4), IsEmpty());
  EXPECT_THAT(events(Direction::up, 1), ElementsAre(100));
  EXPECT_THAT(events(Direction::up, 2), IsEmpty());
  EXPECT_THAT(events(Direction::down, 2), ElementsAre(100));
  EXPECT_THAT(events(Direction::down, 3), IsEmpty());
}

TEST(HistogramRule, JudgesAnEmptyBinByItsFloor) {
  EXPECT_THAT(events_of({"h", HistogramSettings{}}, with_pixels(15, 220, {100, 100})), IsEmpty());
  EXPECT_THAT(events_of({"h", HistogramSettings{}}, with_pixels(16, 220, {100, 100})),
              ElementsAre(100));
}

TEST(HistogramRule, TakesALastingChangeAsItsBackgroundWhenResetOrInTime) {
  const Script script = with_pixels(500, 220, {64, 1000});
  const auto last_true = [&](std::optional<FrameNumber> reset) {
    CameraSettings camera = spark_camera(0, 0);
    camera.rules = {{"h", HistogramSettings{}}};
    Pipeline pipeline(camera, play(script), {});
    if (reset) pipeline.relearn(*reset);
    return follow(pipeline).events.at(0).frames.last;
  };
  EXPECT_EQ(last_true(70), 70 + 32 - 1);
  EXPECT_EQ(last_true(std::nullopt), 64 + 8 * 32 - 1);
}

}  // namespace
}  // namespace camtrig::test
