#include "tests/motion/rig.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using sim::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Scene scene_of(std::vector<sim::Happening> happenings) {
  return {.width = 160, .height = 128, .frames = 700, .happenings = std::move(happenings)};
}

TEST(MotionSettings, SensitivityMovesTheFaintestObjectSeen) {
  const Scene scene = scene_of({{.kind = Kind::patch, .first = 150, .contrast = 0.011},
                                {.kind = Kind::patch, .first = 350, .contrast = 0.04},
                                {.kind = Kind::patch, .first = 550, .contrast = 0.3}});
  EXPECT_THAT(watch(scene, {.motion = {.sensitivity = 2}}).events, ElementsAre(150, 350, 550));
  EXPECT_THAT(watch(scene).events, ElementsAre(350, 550));
  EXPECT_THAT(watch(scene, {.motion = {.sensitivity = 0.2}}).events, ElementsAre(550));
}

TEST(MotionSettings, SizeLimitsChooseAmongObjects) {
  const Scene scene = scene_of({{.kind = Kind::speck, .first = 150},
                                {.kind = Kind::patch, .first = 300, .contrast = 0.3},
                                {.kind = Kind::large, .first = 450}});
  EXPECT_THAT(watch(scene, {.motion = {.max_size = 10}}).events, ElementsAre(150));
  EXPECT_THAT(watch(scene, {.motion = {.min_size = 20}}).events, ElementsAre(300, 450));
  EXPECT_THAT(watch(scene, {.motion = {.min_size = 20, .max_size = 32}}).events, ElementsAre(300));
}

TEST(MotionSettings, ARegionSeesOnlyWhatIsInIt) {
  const Scene scene = scene_of({{.kind = Kind::speck, .first = 150, .contrast = 0.8}});
  const Region speck = watch(scene).findings[150].where.region();
  const Region beside = speck.x > 80 ? Region{3, 5, 70, 100} : Region{101, 5, 50, 100};
  EXPECT_THAT(watch(scene, {.region = beside}).events, IsEmpty());
  EXPECT_THAT(watch(scene, {.region = hull(beside, speck)}).events, ElementsAre(150));
}

TEST(MotionSettings, AMaskHidesAnObjectAndLeavesTheRestSensitive) {
  Scene scene = scene_of({{.kind = Kind::speck, .first = 150, .every = 200}});
  scene.flicker = sim::Flicker{};
  scene.banding = 0.006;
  const Watched all = watch(scene);
  ASSERT_THAT(all.events, ElementsAre(150, 350, 550));
  const Region second = all.findings[350].where.region();
  const Region around{second.x - 3, second.y - 3, second.width + 6, second.height + 6};
  const RigOptions masked{.ignore = {intersection(around, {0, 0, scene.width, scene.height})}};
  EXPECT_THAT(watch(scene, masked).events, ElementsAre(150, 550));
}

TEST(MotionSettings, ATileOfOnePixelNeverCounts) {
  Scene scene = scene_of({});
  scene.flicker = sim::Flicker{};
  scene.banding = 0.006;
  EXPECT_THAT(watch(scene, {.region = Region{7, 7, 50, 50}}).events, IsEmpty());
}

TEST(MotionSettings, RefusesASizeThatNothingCanHave) {
  const auto refusal = [](const RigOptions& options) {
    return error_of<UsageError>([&] { watch(scene_of({}), options); });
  };
  EXPECT_THAT(refusal({.motion = {.min_size = 20, .max_size = 10}}), HasSubstr("at most 10"));
  EXPECT_THAT(refusal({.motion = {.min_size = 161}}), HasSubstr("at most 160"));
  EXPECT_THAT(refusal({.region = Region{0, 0, 3, 3}}), HasSubstr("too small"));
}

}  // namespace
}  // namespace camtrig::test
