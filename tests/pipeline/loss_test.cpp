#include <thread>

#include "capture/replay_source.hpp"
#include "capture/sim/simulator.hpp"
#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

void wait_for_frames(const Pipeline& pipeline, std::int64_t count) {
  while (pipeline.status().frames < count) std::this_thread::yield();
}

/// Runs a live script to its end before the disk takes a byte.
Story follow_with_stalled_disk(const CameraSettings& camera, Script& script, Disk& disk) {
  script.live = true;
  disk.stalled = true;
  Pipeline pipeline(camera, play(script), {disk.archive(script.layout)});
  script.before = [&](FrameNumber frame) {
    if (frame < script.frames) return;
    wait_for_frames(pipeline, script.frames);
    disk.resume();
  };
  return follow(pipeline);
}

TEST(StalledDisk, CaptureGoesOnAndEachEventIsWholeOrListedAsUnsaved) {
  expect_property([] {
    Script script{.frames = 300};
    for (int count = pick(1, 15); count > 0; --count) script.bright.insert(2 * pick(0, 149));
    const int pre = pick(0, 15);
    const int post = pick(0, 15);
    CameraSettings camera = spark_camera(pre, post, false);
    camera.ring = frames(2 * pre + post + 6 + pick(0, 100));
    Disk disk;
    const Story story = follow_with_stalled_disk(camera, script, disk);

    RC_ASSERT(story.event_frames() == std::vector(script.bright.begin(), script.bright.end()));
    RC_ASSERT(story.events.front().complete());
    for (const Event& event : story.events) {
      RC_ASSERT(event.missing.empty());
      RC_ASSERT(event.complete() == is_recorded_exactly(event, script, disk));
      RC_ASSERT(event.complete() == event.unsaved_because.empty());
    }
    RC_ASSERT(story.status.unsaved_events ==
              std::ssize(story.events) - std::ssize(disk.recordings));
  });
}

TEST(StalledDisk, TheRingHoldsAsManyEventsAsItSays) {
  CameraSettings camera = spark_camera(10, 10);
  camera.ring = frames(340);
  Script script{.frames = 400, .live = true};
  Disk disk;
  const auto promised =
      Pipeline(camera, play(script), {disk.archive(script.layout)}).facts().events_that_fit;
  ASSERT_GE(promised, 2);
  for (int i = 0; i <= promised; ++i) script.bright.insert(30 + 30 * i);
  const Story story = follow_with_stalled_disk(camera, script, disk);
  EXPECT_EQ(std::ssize(disk.recordings), promised);
  EXPECT_THAT(story.events.back().unsaved_because, HasSubstr("ring"));
  EXPECT_THAT(story.status.alarms(), Contains(testing::Key("event_unsaved")));
}

TEST(StalledDisk, OverlappingEventsShareSlots) {
  CameraSettings camera = spark_camera(20, 20);
  camera.ring = frames(120);
  Script script{.bright = {50, 52, 54, 56, 58, 60, 62, 64}};
  Disk disk;
  const Story story = follow_with_stalled_disk(camera, script, disk);
  EXPECT_EQ(disk.recordings.size(), 8);
  EXPECT_EQ(story.status.unsaved_events, 0);
}

TEST(StalledDisk, ARunLongerThanTheRingIsCutShortAndSaysSo) {
  CameraSettings camera = spark_camera(5, 5);
  camera.ring = frames(60);
  Script script;
  for (FrameNumber frame = 20; frame < 150; ++frame) script.bright.insert(frame);
  Disk disk;
  const Story story = follow_with_stalled_disk(camera, script, disk);
  ASSERT_THAT(story.events, ElementsAre(Field(&Event::end_reason, EndReason::ring_full)));
  EXPECT_FALSE(story.events[0].complete());
  EXPECT_TRUE(is_recorded_exactly(story.events[0], script, disk));
}

TEST(Faults, ARecordingThatFailsCostsNoOther) {
  const Script script{.bright = {50, 55, 120}};
  Disk disk;
  disk.failing = {50};
  const Story story = follow(spark_camera(10, 10), script, &disk);
  ASSERT_EQ(story.events.size(), 3);
  EXPECT_EQ(story.events[0].unsaved_because, "the disk is full");
  EXPECT_TRUE(is_recorded_exactly(story.events[1], script, disk));
  EXPECT_TRUE(is_recorded_exactly(story.events[2], script, disk));
}

TEST(Faults, ASourceThatFailsStillHasItsOpenEventSaved) {
  Script script{.bright = {50}};
  script.before = [](FrameNumber frame) {
    if (frame == 55) throw Error("unplugged");
  };
  Disk disk;
  const Story story = follow(spark_camera(10, 10), script, &disk);
  ASSERT_THAT(story.events, ElementsAre(Field(&Event::frames, FrameRange{40, 54})));
  EXPECT_FALSE(story.events[0].complete());
  EXPECT_TRUE(is_recorded_exactly(story.events[0], script, disk));
  EXPECT_EQ(story.states.back().detail, "unplugged");
  EXPECT_THAT(story.status.alarms(), Contains(testing::Key("failed")));
}

TEST(Faults, FramesThatAFailedAnalysisNeverJudgedAreCounted) {
  const Script script{.bright = {50}};
  Disk disk;
  const auto fail = [](const FrameReport& frame) {
    if (frame.stamp.number == 53) throw Error("broken");
  };
  Pipeline pipeline(spark_camera(10, 10), play(script), {disk.archive(script.layout), fail});
  const Story story = follow(pipeline);
  EXPECT_EQ(story.status.frames, 53);
  EXPECT_EQ(story.status.frames + story.status.lost(), story.states.back().frame);
  EXPECT_THAT(story.outages, ElementsAre(Field(&Outage::cause, LossCause::analysis)));
  ASSERT_EQ(story.events.size(), 1);
  EXPECT_TRUE(is_recorded_exactly(story.events[0], script, disk));
}

TEST(Loss, AnOutageIsASpanOfFramesAndOfTime) {
  const Story story = follow(spark_camera(1, 1), {.lost = {10, 11, 12, 199}});
  ASSERT_THAT(story.outages, ElementsAre(Field(&Outage::frames, FrameRange{10, 12}),
                                         Field(&Outage::frames, FrameRange{199, 199})));
  EXPECT_EQ(story.outages[0].to - story.outages[0].from, std::chrono::milliseconds(4));
  EXPECT_THAT(story.status.alarms(), ElementsAre(testing::Key("frames_lost")));
}

TEST(Loss, ALiveSourceThatFindsTheRingFullCountsWhatItDrops) {
  const Scene scene{.width = 32, .height = 32, .fps = 1e6, .frames = 2000};
  auto source = std::make_unique<ReplaySource>(std::make_unique<Simulator>(scene),
                                               SourceInfo{"", make_layout(32, 32, 8), scene.fps});
  const Pipeline* running = nullptr;
  const auto fall_behind = [&](const FrameReport& /*frame*/) {
    while (running->status().lost() == 0) std::this_thread::yield();
  };
  CameraSettings camera = spark_camera(1, 1);
  camera.ring = frames(16);
  Pipeline pipeline(camera, std::move(source), {.observer = fall_behind});
  running = &pipeline;
  const Story story = follow(pipeline);
  EXPECT_EQ(story.status.frames + story.status.lost(), 2000);
  std::int64_t listed = 0;
  for (const Outage& outage : story.outages)
    listed += outage.cause == LossCause::ring_full ? outage.frames.count() : 0;
  EXPECT_EQ(listed, story.status.lost());
}

TEST(Stopping, SavesWhatIsHeld) {
  Script script{.frames = 1000, .live = true, .bright = {50}};
  Disk disk;
  {
    Pipeline pipeline(spark_camera(10, 500), play(script), {disk.archive(script.layout)});
    script.before = [&](FrameNumber frame) {
      if (frame == 70) pipeline.stop();
    };
    const Story story = follow(pipeline);
    ASSERT_THAT(story.events, ElementsAre(Field(&Event::end_reason, EndReason::shutdown)));
    EXPECT_FALSE(story.events[0].complete());
  }
  EXPECT_EQ(disk.recordings[50].size(), 30);
}

}  // namespace
}  // namespace camtrig::test
