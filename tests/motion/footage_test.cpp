#include "tests/motion/rig.hpp"
#include "tests/motion/trials.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;

class MotionFootage : public testing::Test {
 protected:
  void SetUp() override {
    if (!public_data("footage")) GTEST_SKIP() << "no public data";
  }

  static std::vector<FrameNumber> events(const char* name, const RigOptions& options = {}) {
    return watch(*open_reader(*public_data("footage") / name), options).events;
  }
};

TEST_F(MotionFootage, AStillSceneIsQuietUntilItsWhiteFrame) {
  EXPECT_THAT(events("still.cine", {.learn = 58}), ElementsAre(234));
}

TEST_F(MotionFootage, EachCarIsOneEvent) {
  EXPECT_THAT(events("road.avi", {.region = Region{0, 0, 32, 360}}),
              ElementsAre(58, 103, 119, 195, 289));
}

TEST_F(MotionFootage, TheRoadIsQuietUntilTheFirstCar) { EXPECT_EQ(events("road.avi").at(0), 58); }

TEST_F(MotionFootage, RealFlickerIsQuietWhereNoDropFlies) {
  EXPECT_THAT(events("drop_flicker.avi", {.region = Region{96, 216, 96, 24}}), testing::IsEmpty());
}

TEST(MotionVideo, SeesThroughRealCodecs) {
  std::uint64_t seed = 1;
  for (const std::vector<std::string>& codec :
       {std::vector<std::string>{"-c:v", "libx264", "-crf", "23"},
        {"-c:v", "mpeg4", "-q:v", "4"}}) {
    for (const char* name : {"still", "speck", "patch", "creeper", "large+exposure_step",
                             "still+flicker", "still+two_lamps", "still+shake"}) {
      // Flicker that repeats every three frames or so is a limit: see docs/motion.md.
      const Scene scene = draw_trial(name, seed++, 140);
      const std::vector<FrameNumber> events = events_through_codec(scene, codec);
      EXPECT_TRUE(is_right(scene, events)) << codec[1] << ", " << name << ", " << describe(scene)
                                           << ": " << testing::PrintToString(events);
    }
  }
}

}  // namespace
}  // namespace camtrig::test
