#include <fmt/format.h>

#include <functional>

#include "tests/motion/rig.hpp"
#include "tests/motion/trials.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using testing::IsEmpty;
using Adjust = std::function<void(Scene&)>;

/// The trials that go wrong, of `rounds` for each of these happenings in each condition.
std::vector<std::string> mistakes(
    std::span<const std::string_view> happenings, const std::vector<std::string>& conditions,
    int rounds, std::optional<double> fps = {}, const Adjust& adjust = [](Scene&) {},
    const RigOptions& options = {}) {
  std::vector<std::string> wrong;
  std::uint64_t seed = 1;
  for (const std::string& condition : conditions) {
    for (const std::string_view happening : happenings) {
      const std::string name = fmt::format("{}+{}", happening, condition);
      for (int round = 0; round < rounds; ++round) {
        Scene scene = draw_trial(name, seed++, fps);
        adjust(scene);
        const std::vector<FrameNumber> events = watch(scene, options).events;
        if (!is_right(scene, events))
          wrong.push_back(
              fmt::format("{}, {}: fired at [{}]", name, describe(scene), fmt::join(events, " ")));
      }
    }
  }
  return wrong;
}

constexpr auto still_and_speck = std::to_array<std::string_view>({"still", "speck"});

Adjust sized(int width, int height) {
  return [=](Scene& scene) {
    scene.width = width;
    scene.height = height;
  };
}

TEST(MotionScenes, SeesEachObjectUnderEachDisturbance) {
  std::vector<std::string> conditions(disturbances.begin(), disturbances.end());
  conditions.insert(conditions.end(), {"still", "compressed"});
  EXPECT_THAT(mistakes(objects, conditions, 2), IsEmpty());
}

TEST(MotionScenes, SeesNearlyEachObjectUnderEachTwoDisturbances) {
  // That is 1% of the 432. In the dark, a streak is at the limit of the noise, and two hot pixels
  // in one tile are as strong as a speck.
  EXPECT_THAT(mistakes(objects, disturbance_pairs(), 2), testing::SizeIs(testing::Le(4)));
}

TEST(MotionScenes, BearsDeepAliasedLedFlicker) {
  constexpr auto strong = std::to_array<std::string_view>({"still", "large", "creeper"});
  EXPECT_THAT(mistakes(strong, {"led", "led+shake", "led+exposure_step"}, 4), IsEmpty());
}

TEST(MotionScenes, SeesAFlash) {
  constexpr auto flash = std::to_array<std::string_view>({"flash"});
  constexpr auto lightning = std::to_array<std::string_view>({"lightning"});
  EXPECT_THAT(mistakes(flash, {"still", "rolling", "rolling+banding"}, 6), IsEmpty());
  EXPECT_THAT(mistakes(lightning, {"flicker", "flicker+rolling"}, 10, 1000), IsEmpty());
}

TEST(MotionScenes, WorksAtHalfAMillionFramesASecond) {
  EXPECT_THAT(mistakes(still_and_speck, {"flicker"}, 1, 500'000, sized(32, 24)), IsEmpty());
}

TEST(MotionScenes, TakesNoFlickerForAFlashAfterLearningLessThanItsPeriod) {
  const auto shorten = [](Scene& scene) {
    sized(64, 48)(scene);
    scene.frames = 4000;
    for (sim::Happening& happening : scene.happenings) happening.first = 3000;
  };
  EXPECT_THAT(mistakes(still_and_speck, {"flicker"}, 6, 200'000, shorten, {.learn = 500}),
              IsEmpty());
}

TEST(MotionScenes, WorksOnFewTiles) {
  const std::vector<std::string> conditions{"flicker", "two_lamps", "exposure_step", "banding"};
  EXPECT_THAT(mistakes(still_and_speck, conditions, 4, {}, sized(32, 32)), IsEmpty());
  EXPECT_THAT(mistakes(still_and_speck, conditions, 4, {}, sized(256, 8)), IsEmpty());
}

TEST(MotionScenes, IsReadyAfterEightFramesOfSteadyLight) {
  const auto at_once = [](Scene& scene) {
    for (sim::Happening& happening : scene.happenings) happening.first = 8;
  };
  EXPECT_THAT(mistakes(objects, {"still", "banding", "glare"}, 2, {}, at_once, {.learn = 8}),
              IsEmpty());
}

}  // namespace
}  // namespace camtrig::test
