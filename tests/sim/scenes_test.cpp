#include <algorithm>
#include <limits>
#include <string>

#include "capture/sim/named_scenes.hpp"
#include "picture.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Scenes, AFrameDependsOnlyOnTheSceneAndItsNumber) {
  expect_property([] {
    std::string name = "still";
    for (const ScenePart& part : scene_parts())
      if (pick(0, 3) == 0) name.append("+").append(part.name);
    const Scene scene = named_scene(name, {.width = pick(1, 30),
                                           .height = pick(1, 30),
                                           .bits = pick(8, 16),
                                           .fps = 25,
                                           .seed = pick<std::uint64_t>(0, 1'000'000)});
    const FrameNumber frame = pick(90, 130);
    Simulator used(scene);
    for (int visit = 0; visit < 3; ++visit) picture(used, frame + pick(-5, 5));
    const Picture fresh = picture(scene, frame);
    RC_ASSERT(picture(used, frame) == fresh);
    RC_ASSERT(std::ranges::max(fresh.values) <= 1);
  });
}

TEST(Scenes, SeedsGiveDifferentPictures) {
  EXPECT_NE(picture(named_scene("still", {.seed = 1}), 0),
            picture(named_scene("still", {.seed = 2}), 0));
}

TEST(Scenes, AReaderGivesTheFramesInOrderAndEnds) {
  const SimulatorOptions options{.width = 9, .height = 5, .bits = 12, .fps = 50, .frames = 3};
  const auto reader = open_simulator("still", options);
  EXPECT_EQ(reader->info().layout, make_layout(9, 5, 12));
  EXPECT_EQ(reader->info().fps, 50);
  EXPECT_EQ(reader->info().frames, 3);
  EXPECT_FALSE(reader->info().has_times);
  std::vector<std::byte> read(reader->info().layout.bytes());
  std::vector<std::byte> rendered(read.size());
  for (FrameNumber frame = 0; frame < 3; ++frame) {
    EXPECT_EQ(reader->read(read).value().number, frame);
    Simulator(named_scene("still", options)).render(frame, rendered);
    EXPECT_EQ(read, rendered);
  }
  EXPECT_FALSE(reader->read(read));
}

TEST(Scenes, HappeningsFollowTheFrameRate) {
  const auto events = [](const SimulatorOptions& options) {
    return event_frames(named_scene("drop+flicker", options), 4000);
  };
  EXPECT_THAT(events({}), ElementsAre(500, 1500, 2500));
  EXPECT_THAT(events({.fps = 25}), ElementsAre(100, 300, 500));
  EXPECT_THAT(events({.frames = 600}), ElementsAre(500));
  EXPECT_THAT(events({.endless = true}), ElementsAre(500, 1500, 2500, 3500));
}

// The flicker is there because a rolling shutter shows only in changing light.
TEST(Scenes, EveryPartShowsInTheFrames) {
  const auto samples = [](std::string_view name) {
    Simulator simulator(
        named_scene(fmt::format("flicker120+{}", name), {.width = 32, .height = 32}));
    std::vector<Picture> pictures;
    for (FrameNumber frame = 500; frame < 3000; frame += 101)
      pictures.push_back(picture(simulator, frame));
    return pictures;
  };
  const auto still = samples("still");
  for (const ScenePart& part : scene_parts())
    EXPECT_EQ(samples(part.name) == still, part.name == "still" || part.name == "flicker120")
        << part.name;
}

TEST(Scenes, OnlyASparkPassesLevel200) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Simulator simulator(named_scene("spark", {.seed = seed}));
    const auto bright_pixels = [&](FrameNumber frame) {
      return std::ranges::count_if(picture(simulator, frame).values,
                                   [](double value) { return value > 200.0 / 255; });
    };
    EXPECT_EQ(bright_pixels(499), 0);
    EXPECT_EQ(bright_pixels(500), 16);
    EXPECT_EQ(bright_pixels(503), 0);
  }
}

TEST(Scenes, AreTheSameWhenRenderedAhead) {
  for (const int frames : {1, 32, 201}) {
    const Scene scene = named_scene("drop+flicker", {.width = 250, .bits = 12, .frames = frames});
    Simulator alone(scene);
    Simulator together(scene);
    together.render_ahead();
    std::vector<std::byte> expected(alone.info().layout.bytes());
    std::vector<std::byte> found(expected.size());
    while (const auto stamp = alone.read(expected)) {
      EXPECT_EQ(together.read(found).value_or(FrameStamp{-1}).number, stamp->number);
      ASSERT_TRUE(found == expected) << stamp->number;
    }
    EXPECT_FALSE(together.read(found));
  }
}

TEST(Scenes, WrongNamesAndSettingsAreExplained) {
  const auto refusal = [](std::string_view name, const SimulatorOptions& options) {
    return error_of<UsageError>([&] { open_simulator(name, options); });
  };
  EXPECT_THAT(refusal("drop+fliker", {}), AllOf(HasSubstr("'fliker'"), HasSubstr("flicker")));
  EXPECT_THAT(refusal("", {}), HasSubstr("drop"));
  EXPECT_THAT(refusal("drop+", {}), HasSubstr("''"));
  EXPECT_THAT(refusal("drop", {.width = 0}), HasSubstr("width cannot be 0"));
  EXPECT_THAT(refusal("drop", {.width = 30'000, .height = 30'000}), HasSubstr("pixels"));
  EXPECT_THAT(refusal("drop", {.bits = 17}), HasSubstr("8 to 16"));
  EXPECT_THAT(refusal("drop", {.fps = std::numeric_limits<double>::quiet_NaN()}), HasSubstr("fps"));
  EXPECT_THAT(refusal("drop", {.frames = 0}), HasSubstr("frames"));
}

}  // namespace
}  // namespace camtrig::test
