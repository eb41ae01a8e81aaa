#include <algorithm>
#include <cmath>

#include "picture.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using sim::Kind;

Scene scene_with(const sim::Happening& happening) {
  Scene scene = clean_scene(128, 96);
  scene.happenings = {happening};
  return scene;
}

/// What the happenings do to a frame, as each pixel's relative change.
Picture contrasts(Scene scene, FrameNumber frame) {
  Picture result = picture(scene, frame);
  scene.happenings.clear();
  const Picture empty = picture(scene, frame);
  for (std::size_t i = 0; i < result.values.size(); ++i)
    result.values[i] = result.values[i] / empty.values[i] - 1;
  return result;
}

Region place_of_object(Scene scene, FrameNumber frame) {
  const Picture with = picture(scene, frame);
  scene.happenings.clear();
  return changed_region(with, picture(scene, frame));
}

TEST(Happenings, AnOpaqueObjectIsPlainAndKeepsItsMeanContrast) {
  Scene scene = scene_with({.kind = Kind::patch, .contrast = 0.3, .opaque = true});
  scene.mottle = sim::Mottle{};
  scene.steps = {{.factor = 0.5}};
  const Region outline = place_of_object(scene, 0);
  const Region inside{outline.x + 1, outline.y + 1, outline.width - 2, outline.height - 2};
  const Picture with = picture(scene, 0);
  scene.happenings.clear();
  EXPECT_NEAR(with.at(inside.x, inside.y), with.mean(inside), 1e-9);
  EXPECT_NEAR(with.mean(inside) / picture(scene, 0).mean(inside), 1.3, 0.03);
}

TEST(Happenings, ACreeperMovesAtTheSpeedGiven) {
  const Scene scene = scene_with({.kind = Kind::creeper, .first = 1, .frames = 100, .speed = 0.25});
  EXPECT_EQ(place_of_object(scene, 40).x - place_of_object(scene, 0).x, 10);
}

TEST(Happenings, StartExactlyAtTheirEventFrames) {
  expect_property([] {
    Scene scene = clean_scene(pick(16, 70), pick(16, 70));
    scene.seed = pick(0, 1'000'000);
    scene.glare = pick(0, 1);
    scene.rolling_shutter = pick(0, 1);
    const auto kind = static_cast<Kind>(pick(0, static_cast<int>(Kind::spark)));
    scene.happenings = {{.kind = kind, .first = pick(1, 50), .every = pick(70, 90)}};
    Simulator simulator(scene);
    const auto events = event_frames(scene, 240);
    RC_ASSERT(events.size() >= 3U);
    for (const FrameNumber event : events) {
      const Picture before = picture(simulator, event - 1);
      RC_ASSERT(before == picture(simulator, event == events[0] ? 0 : event - 8));
      RC_ASSERT(changed_region(before, picture(simulator, event)).area() >= 8);
    }
  });
}

TEST(Happenings, HaveTheirSizeAndContrastInAnyLightAndClearOfGlare) {
  struct Expected {
    Kind kind;
    double area;
    double contrast;
  };
  for (const auto& [kind, area, contrast] :
       {Expected{Kind::speck, 36, 0.3}, {Kind::patch, 1024, 0.06}, {Kind::streak, 64, 0.5}}) {
    Scene scene = scene_with({.kind = kind, .first = 5});
    scene.glare = true;
    scene.flicker = sim::Flicker{};
    scene.brightness = 0.5;
    int brighter = 0;
    for (scene.seed = 0; scene.seed < 12; ++scene.seed) {
      const double total = contrasts(scene, 5).mean() * scene.width * scene.height;
      EXPECT_NEAR(std::abs(total) / (area * contrast), 1, 0.05);
      brighter += total > 0;
    }
    EXPECT_GT(brighter, 0);
    EXPECT_LT(brighter, 12);
  }
}

TEST(Happenings, AStreakLastsOneFrame) {
  const Scene scene = scene_with({.kind = Kind::streak, .first = 5});
  EXPECT_FALSE(place_of_object(scene, 5).empty());
  EXPECT_TRUE(place_of_object(scene, 6).empty());
}

TEST(Happenings, ADropFallsFromTheTopAndLeaves) {
  const Scene scene = scene_with({.kind = Kind::drop, .first = 5, .frames = 40});
  EXPECT_EQ(place_of_object(scene, 5).y, 0);
  EXPECT_LT(contrasts(scene, 5).mean(place_of_object(scene, 5)), -0.3);
  EXPECT_EQ(place_of_object(scene, 44).bottom(), scene.height);
  EXPECT_TRUE(place_of_object(scene, 45).empty());
}

TEST(Happenings, ACreeperRestsMovesTwoPixelsAFrameAndGoesBack) {
  const Scene scene = scene_with({.kind = Kind::creeper, .first = 5, .every = 50, .frames = 10});
  const Region start = place_of_object(scene, 0);
  EXPECT_EQ(start.width, 17);
  const auto travelled = [&](FrameNumber n) { return place_of_object(scene, n).x - start.x; };
  EXPECT_EQ(travelled(4), 0);
  EXPECT_EQ(travelled(5), 2);
  EXPECT_EQ(travelled(6), 4);
  EXPECT_EQ(travelled(54), 20);
  EXPECT_EQ(travelled(55), 18);
  EXPECT_EQ(travelled(100), 0);
}

TEST(Happenings, AnArrivalStays) {
  const Scene scene = scene_with({.kind = Kind::arrival, .first = 5, .frames = 10});
  EXPECT_TRUE(place_of_object(scene, 4).empty());
  EXPECT_EQ(place_of_object(scene, 5).x, 0);
  EXPECT_EQ(place_of_object(scene, 14).width, 17);
  EXPECT_EQ(picture(scene, 14), picture(scene, 1'000'000));
}

TEST(Happenings, AFlashLightsEveryPixelOnce) {
  Scene scene = scene_with({.kind = Kind::flash, .first = 5, .contrast = 0.5});
  EXPECT_THAT(contrasts(scene, 5).values, testing::Each(testing::DoubleNear(0.5, 1e-3)));
  EXPECT_TRUE(place_of_object(scene, 6).empty());

  scene.rolling_shutter = 0.9;
  const Region lower = place_of_object(scene, 5);
  EXPECT_EQ(lower, (Region{0, lower.y, scene.width, scene.height - lower.y}));
  EXPECT_EQ(place_of_object(scene, 6), (Region{0, 0, scene.width, lower.y}));
  EXPECT_NEAR(contrasts(scene, 5).mean() + contrasts(scene, 6).mean(), 0.5, 1e-3);
  EXPECT_TRUE(place_of_object(scene, 7).empty());
}

TEST(Happenings, EventFramesAreMergedAndEndWithTheClip) {
  Scene scene{.happenings = {{.first = 10, .every = 20}, {.first = 30}, {.first = 5}}};
  EXPECT_THAT(event_frames(scene, 70), testing::ElementsAre(5, 10, 30, 50));
  scene.frames = 50;
  EXPECT_THAT(event_frames(scene, 70), testing::ElementsAre(5, 10, 30));
}

}  // namespace
}  // namespace camtrig::test
