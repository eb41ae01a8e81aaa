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
  pipeline.apply(*pipeline.prepare(spark_camera(8, 1)), 55);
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
  pipeline.apply(*pipeline.prepare(spark_camera(20, 1)), 50);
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
    pipeline.apply(*pipeline.prepare(camera), 100);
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

  CameraSettings camera = spark_camera(5, 5);
  camera.rules[0].region = {30, 0, 8, 8};
  EXPECT_THAT(refusal(camera), HasSubstr("camera.main.rule.spark.region = [30,0,8,8]"));
}

TEST(Changes, OnlyThoseThatNeedANewRingOrSourceAskForARestart) {
  const Script script{.live = true};
  Disk disk;
  CameraSettings camera = spark_camera(5, 5);
  Pipeline pipeline(camera, play(script), {disk.archive(script.layout)});
  EXPECT_TRUE(pipeline.prepare(spark_camera(20, 20)));
  EXPECT_FALSE(pipeline.prepare(spark_camera(5000, 5)));
  camera.source.fps = 7;
  EXPECT_FALSE(pipeline.prepare(camera));
}

TEST(Changes, ANewLevelDoesNotFireARunThatIsUnderWayAgain) {
  const Script script{.bright = {50, 51, 52, 53, 100}};
  CameraSettings camera = spark_camera(1, 1);
  Pipeline pipeline(camera, play(script), {});
  for (const auto& [level, from] : {std::pair{210, 52}, {250, 80}}) {
    camera.rules[0].kind = BrightnessSettings{.above = level};
    pipeline.apply(*pipeline.prepare(camera), from);
  }
  EXPECT_THAT(follow(pipeline).event_frames(), ElementsAre(50));
}

TEST(Changes, ANewPipelineGoesOnWithTheNumbers) {
  const Script script{.bright = {2}, .lost = {9}};
  Pipeline pipeline(spark_camera(5, 1), play(script), {.first_frame = 1000});
  const Story story = follow(pipeline);
  ASSERT_THAT(story.events, ElementsAre(Field(&Event::frames, FrameRange{997, 1003})));
  EXPECT_THAT(story.events[0].missing, ElementsAre(FrameRange{997, 999}));
  EXPECT_THAT(story.outages, ElementsAre(Field(&Outage::frames, FrameRange{1009, 1009})));
  EXPECT_EQ(story.status.next_frame, 1200);
}

/// A live camera that stalls before frame 49, until the test ends.
class Stalled : public testing::Test {
 protected:
  Stalled() {
    script.before = [this](FrameNumber frame) {
      if (frame == 49) stalled.wait(true);
    };
    CameraSettings camera = spark_camera(10, 3);
    camera.wiring.lag = frames(20);
    pipeline.emplace(camera, play(script), PipelineOptions{disk.archive(script.layout)});
    pipeline->start();
    while (pipeline->status().frames < 48) std::this_thread::yield();
  }
  ~Stalled() override { resume(); }

  void resume() {
    stalled = false;
    stalled.notify_all();
  }

  Event next_event() {
    while (true)
      for (const Notice& notice : pipeline->take_notices(std::chrono::seconds(1)))
        if (const auto* event = std::get_if<Event>(&notice)) return *event;
  }

  Script script{.frames = 2000, .live = true, .lost = {47}};
  std::atomic<bool> stalled = true;
  Disk disk;
  std::optional<Pipeline> pipeline;
};

TEST_F(Stalled, ATriggerSavesWhatThereIs) {
  EXPECT_EQ(pipeline->trigger().get(), 48);
  const Event event = next_event();
  EXPECT_THAT(event.missing, ElementsAre(FrameRange{47, 47}, FrameRange{49, 51}));
  EXPECT_TRUE(is_recorded_exactly(event, script, disk));
}

TEST_F(Stalled, APastFrameWithinLagGetsItsWholeRecording) {
  EXPECT_EQ(pipeline->trigger_at(5), std::nullopt);
  EXPECT_EQ(pipeline->trigger_at(UtcTime(std::chrono::microseconds(30500))), 30);
  const Event event = next_event();
  EXPECT_EQ(event.frames, (FrameRange{20, 33}));
  EXPECT_TRUE(event.complete());
  EXPECT_TRUE(is_recorded_exactly(event, script, disk));
}

TEST_F(Stalled, RecordingStartsAtTheNextFrame) {
  const auto policy = pipeline->record(7);
  pipeline->relearn().get();
  resume();
  const Event event = next_event();
  EXPECT_EQ(event.policy, policy);
  EXPECT_EQ(event.frames, (FrameRange{49, 55}));
  EXPECT_TRUE(is_recorded_exactly(event, script, disk));
}

TEST_F(Stalled, ATriggerStillWorksOnceTheSourceHasEnded) {
  resume();
  while (pipeline->status().state != State::ended) std::this_thread::yield();
  EXPECT_EQ(pipeline->trigger().get(), 1999);
  EXPECT_TRUE(is_recorded_exactly(next_event(), script, disk));
}

TEST_F(Stalled, AFrameIsFoundByNumberOrTime) {
  const auto found = [&](Pipeline::Moment when) {
    FrameNumber number = -1;
    pipeline->look_at(when, [&](const FrameView& view) {
      if (std::ranges::equal(script.picture(view.stamp.number),
                             std::span(view.pixels, script.layout.bytes())))
        number = view.stamp.number;
    });
    return number;
  };
  EXPECT_EQ(found(1000), 48);
  EXPECT_EQ(found(47), 46);
  EXPECT_EQ(found(UtcTime(std::chrono::microseconds(42500))), 42);
  EXPECT_EQ(found(5), -1);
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
  EXPECT_THAT(follow(motion_camera(), {.frames = 32}).status.alarms(),
              ElementsAre(testing::Key("never_judged")));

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
