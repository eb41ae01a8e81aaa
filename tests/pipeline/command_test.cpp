#include <algorithm>
#include <thread>

#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// A patch that shows in the script's bright frames, for the rules that learn.
Script with_patch(std::set<FrameNumber> shown) {
  return {.frames = 300,
          .paint = [shown = std::move(shown)](FrameNumber frame, std::span<std::byte> pixels) {
            if (shown.contains(frame)) std::ranges::fill(pixels.subspan(0, 100), std::byte{200});
          }};
}

CameraSettings motion_camera() {
  CameraSettings camera = spark_camera(2, 2);
  camera.rules = {{"motion", MotionSettings{}}};
  return camera;
}

TEST(Commands, TakeEffectAtTheFrameThatTheyAnswerWith) {
  const Script script{.bright = {30, 60, 90}, .lost = {40, 41}};
  Pipeline pipeline(spark_camera(1, 1), play(script), {});
  auto disarmed = pipeline.set_armed(false, 40);
  auto by_hand = pipeline.trigger(70);
  auto armed = pipeline.set_armed(true, 90);
  const Story story = follow(pipeline);
  EXPECT_EQ(disarmed.get(), 42);
  EXPECT_EQ(by_hand.get(), 70);
  EXPECT_EQ(armed.get(), 90);
  EXPECT_THAT(story.event_frames(), ElementsAre(30, 70, 90));
  EXPECT_THAT(story.states, Contains(Field(&StateChange::state, State::disarmed)));
}

TEST(Commands, RelearningKeepsTheOldBackgroundMeanwhile) {
  const Script script = with_patch({105});
  Pipeline pipeline(motion_camera(), play(script), {});
  pipeline.relearn(100);
  EXPECT_THAT(follow(pipeline).event_frames(), ElementsAre(105));
}

TEST(Changes, AnOpenEventKeepsItsSettings) {
  const Script script{.bright = {50, 100}};
  Disk disk;
  Pipeline pipeline(spark_camera(5, 20), play(script), {disk.archive(script.layout)});
  pipeline.apply(pipeline.prepare(spark_camera(8, 1)), 55);
  const Story story = follow(pipeline);
  ASSERT_THAT(story.events, ElementsAre(Field(&Event::frames, FrameRange{45, 70}),
                                        Field(&Event::frames, FrameRange{92, 101})));
  EXPECT_LT(story.events[0].policy->settings_number, story.events[1].policy->settings_number);
  EXPECT_TRUE(is_recorded_exactly(story.events[1], script, disk));
}

TEST(Changes, ALongerPreListsTheFramesThatWereNotKept) {
  const Script script{.bright = {52}};
  Disk disk;
  Pipeline pipeline(spark_camera(2, 1), play(script), {disk.archive(script.layout)});
  pipeline.apply(pipeline.prepare(spark_camera(20, 1)), 50);
  const Story story = follow(pipeline);
  ASSERT_EQ(story.events.size(), 1);
  EXPECT_THAT(story.events[0].missing, ElementsAre(FrameRange{32, 46}));
  EXPECT_TRUE(is_recorded_exactly(story.events[0], script, disk));
}

TEST(Changes, ANewThresholdKeepsTheBackgroundAndANewRegionLearnsAgain) {
  const Script script = with_patch({101});
  const auto events_after = [&](const RuleSettings& rule) {
    CameraSettings camera = motion_camera();
    Pipeline pipeline(camera, play(script), {});
    camera.rules = {rule};
    pipeline.apply(pipeline.prepare(camera), 100);
    return follow(pipeline);
  };
  EXPECT_THAT(events_after({"motion", MotionSettings{.sensitivity = 2}}).event_frames(),
              ElementsAre(101));
  const Story moved = events_after({"motion", MotionSettings{}, true, Region{0, 0, 24, 24}});
  EXPECT_THAT(moved.states, Contains(testing::AllOf(Field(&StateChange::state, State::learning),
                                                    Field(&StateChange::frame, 100))));
}

TEST(Changes, OneThatCannotWorkIsRefusedWhenItIsGiven) {
  const Script script{.live = true};
  Disk disk;
  Pipeline pipeline(spark_camera(5, 5), play(script), {disk.archive(script.layout)});
  const auto refusal = [&](const CameraSettings& camera) {
    return error_of<UsageError>([&] { pipeline.prepare(camera); });
  };
  EXPECT_THAT(refusal(spark_camera(5000, 5)), HasSubstr("pre = 5000"));
  CameraSettings camera = spark_camera(5, 5);
  camera.rules[0].region = {30, 0, 8, 8};
  EXPECT_THAT(refusal(camera), HasSubstr("camera.main.rule.spark.region = [30,0,8,8]"));
  camera = spark_camera(5, 5);
  camera.source.fps = 7;
  EXPECT_THAT(refusal(camera), HasSubstr("restart"));
}

TEST(Looking, FindsAFrameByNumberOrTimeWhileNoFrameArrives) {
  Script script{.frames = 50, .live = true, .lost = {47}};
  std::atomic<bool> stalled = true;
  script.before = [&](FrameNumber frame) {
    if (frame == 49) stalled.wait(true);
  };
  Disk disk;
  Pipeline pipeline(spark_camera(10, 1), play(script), {disk.archive(script.layout)});
  pipeline.start();
  while (pipeline.status().frames < 48) std::this_thread::yield();

  const auto found = [&](std::variant<FrameNumber, UtcTime> when) {
    FrameNumber number = -1;
    pipeline.look_at(when, [&](const FrameView& view) {
      if (std::ranges::equal(script.picture(view.stamp.number),
                             std::span(view.pixels, script.layout.bytes())))
        number = view.stamp.number;
    });
    return number;
  };
  EXPECT_EQ(found(1000), 48);
  EXPECT_EQ(found(47), 46);
  EXPECT_EQ(found(UtcTime(std::chrono::microseconds(42500))), 42);
  EXPECT_EQ(found(20), -1);
  stalled = false;
  stalled.notify_all();
}

TEST(States, ACameraThatCannotTriggerSaysSo) {
  const auto states = [](const Story& story) {
    std::vector<State> all;
    all.reserve(story.states.size());
    for (const StateChange& change : story.states) all.push_back(change.state);
    return all;
  };
  using enum State;
  const Story learnt = follow(motion_camera(), with_patch({}));
  EXPECT_THAT(states(learnt), ElementsAre(learning, armed, ended));
  EXPECT_EQ(learnt.status.judged_from, 32);
  EXPECT_THAT(follow(motion_camera(), {.frames = 32}).status.alarms(), ElementsAre("never_judged"));

  CameraSettings camera = spark_camera(1, 1);
  camera.max_length = frames(20);
  Script glaring;
  for (FrameNumber frame = 10; frame < 100; ++frame) glaring.bright.insert(frame);
  EXPECT_THAT(states(follow(camera, glaring)), ElementsAre(armed, stuck, armed, ended));

  camera.rules[0].enabled = false;
  EXPECT_THAT(states(follow(camera, {})), ElementsAre(no_rule, ended));
}

}  // namespace
}  // namespace camtrig::test
