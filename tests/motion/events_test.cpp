#include "tests/motion/rig.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using sim::Kind;
using testing::ElementsAre;

/// Each test runs in steady light, under flicker, and under flicker with shake and banding.
class MotionEvents : public testing::TestWithParam<int> {
 protected:
  static Scene scene_of(std::int64_t frames, std::vector<sim::Happening> happenings) {
    Scene scene{.width = 128, .height = 96, .frames = frames, .happenings = std::move(happenings)};
    if (GetParam() > 0) scene.flicker = sim::Flicker{};
    if (GetParam() > 1) {
      scene.shake = sim::Shake{};
      scene.banding = 0.006;
    }
    return scene;
  }
};

INSTANTIATE_TEST_SUITE_P(Light, MotionEvents, testing::Range(0, 3));

TEST_P(MotionEvents, AnObjectThatComesToRestFiresAgainWhenItLeaves) {
  const Scene scene =
      scene_of(1500, {{.kind = Kind::arrival, .first = 250, .every = 450, .opaque = true}});
  EXPECT_THAT(watch(scene).events, ElementsAre(250, 700, 1150));
}

TEST_P(MotionEvents, ASlowObjectIsOneEvent) {
  const Scene scene =
      scene_of(2200, {{.kind = Kind::creeper, .first = 250, .frames = 1500, .speed = 0.05}});
  EXPECT_THAT(watch(scene).events, ElementsAre(testing::Lt(280)));
}

TEST_P(MotionEvents, AnObjectThatPausesIsOneEvent) {
  const Scene scene = scene_of(800, {{.kind = Kind::speck, .first = 250, .frames = 140}});
  EXPECT_THAT(watch(scene).events, ElementsAre(250));
}

TEST_P(MotionEvents, AnEventInEveryEpochDoesNotBlindTheRule) {
  const Scene scene = scene_of(2000, {{.kind = Kind::patch, .first = 150, .every = 100}});
  EXPECT_EQ(watch(scene).events, event_frames(scene, 2000));
}

TEST_P(MotionEvents, AStrongEventDoesNotHideAWeakOneAfterIt) {
  const Scene scene =
      scene_of(600, {{.kind = Kind::large, .first = 170}, {.kind = Kind::patch, .first = 305}});
  EXPECT_THAT(watch(scene).events, ElementsAre(170, 305));
}

TEST_P(MotionEvents, TheLightsGoingOffOrOnIsOneEvent) {
  for (const double factor : {0.0, 0.05, 0.25, 1.5}) {
    Scene scene = scene_of(2400, {{.kind = Kind::spark, .first = 2200}});
    scene.black = 0.02;
    scene.steps = {{.frame = 333, .factor = factor}};
    EXPECT_THAT(watch(scene).events,
                ElementsAre(testing::AllOf(testing::Ge(333), testing::Lt(343)), 2200))
        << factor;
  }
}

TEST_P(MotionEvents, SaysWhereTheObjectIs) {
  const Scene scene = scene_of(300, {{.kind = Kind::patch, .first = 250, .contrast = 0.5}});
  const Region where = watch(scene).findings[250].where.region();
  EXPECT_THAT((std::array{where.width, where.height}), testing::Each(testing::AnyOf(32, 40)));
}

}  // namespace
}  // namespace camtrig::test
