#include <thread>

#include "script.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int pre = 5;
constexpr int post = 8;
constexpr int lag = 20;

/// A camera of a group, with a frame every `period`.
struct Member {
  Member(const char* name, std::shared_ptr<Group> group, std::chrono::milliseconds period = 1ms)
      : script{.fps = 1s / std::chrono::duration<double>(period), .period = period, .live = true} {
    CameraSettings camera = spark_camera(pre, post);
    camera.name = name;
    camera.wiring = {.group = "rig", .lag = frames(lag)};
    pipeline.emplace(
        camera, play(script),
        PipelineOptions{.archive = disk.archive(script.layout), .group = std::move(group)});
  }

  /// Calls `act` once `count` frames are decided, and holds the next back until it returns.
  void after(FrameNumber count, const std::function<void()>& act) {
    script.before = [this, count, act](FrameNumber frame) {
      if (frame != count) return;
      await([&](const Status& status) { return status.frames + status.lost() == count; });
      act();
    };
  }

  void await(const std::function<bool(const Status&)>& holds) const {
    while (!holds(pipeline->status())) std::this_thread::sleep_for(1ms);
  }

  std::vector<Event> events() {
    const std::vector<Event> found = follow(*pipeline).events;
    for (const Event& event : found)
      EXPECT_TRUE(event.path.empty() || is_recorded_exactly(event, script, disk));
    return found;
  }

  Script script;
  Disk disk;
  std::optional<Pipeline> pipeline;
};

class Groups : public testing::Test {
 protected:
  void summon(std::chrono::microseconds instant) const {
    group->report({"other", UtcTime(instant), {}, {{"spark", "it was bright"}}});
  }

  std::shared_ptr<Group> group = std::make_shared<Group>("rig");
  Member left{"left", group};
};

TEST_F(Groups, ASlowerCameraRecordsAroundItsNearestFrameAndDoesNotEcho) {
  Member right("right", group, 4ms);
  left.script.bright = {103};
  std::vector<Event> seen;
  left.after(150, [&] { seen = right.events(); });
  const std::vector<Event> own = left.events();

  ASSERT_EQ(own.size(), 1);
  ASSERT_EQ(seen.size(), 1);
  EXPECT_EQ(own[0].causes.size(), 1);
  EXPECT_EQ(seen[0].trigger.number, 26);
  EXPECT_EQ(seen[0].frames, (FrameRange{26 - pre, 26 + post}));
  EXPECT_TRUE(seen[0].complete());
  EXPECT_EQ(seen[0].causes.at(0).camera, "left");
  EXPECT_EQ(seen[0].causes.at(0).rule, "spark");
  EXPECT_EQ(seen[0].happening, own[0].happening);
  EXPECT_EQ(seen[0].happening->instant, UtcTime(103ms));
}

TEST(Summons, GetsItsFullPreAndPostFromAnyTimeWithinTheLag) {
  expect_property([] {
    const auto group = std::make_shared<Group>("rig");
    Member camera("left", group);
    const FrameNumber frame = pick(99 - lag, 150);
    const UtcTime instant(frame * 1ms + pick(-499, 499) * 1us);
    camera.after(100, [&] { group->report({"other", instant, {}, {{"spark"}}}); });
    const std::vector<Event> events = camera.events();
    RC_ASSERT(events.size() == 1U);
    RC_ASSERT(events[0].trigger.number == frame);
    RC_ASSERT(events[0].frames == (FrameRange{frame - pre, frame + post}));
    RC_ASSERT(events[0].complete());
  });
}

TEST_F(Groups, ListsWhatHasExpiredAsMissing) {
  left.after(100, [this] {
    summon(70ms);
    summon(10ms);
  });
  const std::vector<Event> events = left.events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_THAT(events[0].missing, ElementsAre(FrameRange{10 - pre, 10 + post}));
  EXPECT_THAT(events[0].unsaved_because, HasSubstr("no frame"));
  EXPECT_EQ(events[1].trigger.number, 70);
  EXPECT_THAT(events[1].missing, ElementsAre(FrameRange{70 - pre, 98 - lag - pre}));
  EXPECT_THAT(events[1].unsaved_because, IsEmpty());
}

TEST_F(Groups, TheEventsFrameMayBeALostOne) {
  left.script.lost = {49, 50, 51, 52};
  summon(50ms);
  const std::vector<Event> events = left.events();
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].trigger.number, 50);
  EXPECT_THAT(events[0].missing, ElementsAre(FrameRange{49, 52}));
}

TEST(Happening, ThatTwoCamerasSeeIsOneRecordingEach) {
  expect_property([] {
    const auto group = std::make_shared<Group>("rig");
    Member left("left", group);
    Member right("right", group);
    const FrameNumber seen = 100 + pick(-pre, post);
    left.script.bright = {100};
    right.script.bright = {seen};
    // The right camera decides all its frames at some point among the left one's.
    std::vector<Event> rights;
    const FrameNumber turn = pick(90, 110);
    left.after(turn, [&] { rights = right.events(); });
    const std::vector<Event> lefts = left.events();

    RC_ASSERT(lefts.size() == 1U);
    RC_ASSERT(rights.size() == 1U);
    RC_ASSERT(lefts[0].happening == rights[0].happening);
    const FrameNumber first_reported = turn > 100 ? 100 : seen;
    for (const auto& [event, own] : {std::pair(lefts[0], FrameNumber{100}), {rights[0], seen}}) {
      RC_ASSERT(event.complete());
      RC_ASSERT(event.frames.first <= std::min(own, first_reported) - pre);
      RC_ASSERT(event.frames.last >= std::max(own, first_reported) + post);
    }
  });
}

TEST_F(Groups, ASightingFromBeforeTheRecordingsStartGetsItsOwn) {
  Member right("right", group);
  left.script.bright = {100};
  right.script.bright = {100 - pre - 1};
  left.after(101, [&] { right.events(); });
  const std::vector<Event> events = left.events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_TRUE(events[0].complete());
  EXPECT_EQ(events[0].happening, events[1].happening);
}

TEST_F(Groups, TwoEventsOfOneCameraStayTwo) {
  Member right("right", group);
  left.script.bright = {100, 104};
  EXPECT_EQ(left.events().size(), 2);
  const std::vector<Event> events = right.events();
  ASSERT_EQ(events.size(), 2);
  EXPECT_NE(events[0].happening, events[1].happening);
}

TEST_F(Groups, AStalledCameraSavesWhatItHas) {
  summon(97ms);
  left.after(100, [this] {
    summon(102ms);
    summon(1h);
    left.await([](const Status& status) { return status.unsaved_events == 1; });
  });
  const std::vector<Event> events = left.events();
  ASSERT_EQ(events.size(), 3);
  EXPECT_THAT(events[0].missing, ElementsAre(FrameRange{100, 97 + post}));
  EXPECT_THAT(events[1].missing, ElementsAre(FrameRange{100, 102 + post}));
  EXPECT_FALSE(events[1].path.empty());
  EXPECT_THAT(events[2].unsaved_because, HasSubstr("no frame"));
}

TEST(Lag, MustFitInTheRing) {
  CameraSettings camera = spark_camera(pre, post);
  camera.ring = frames(40);
  const Script script{.live = true};
  Disk disk;
  const auto build = [&] {
    const Pipeline pipeline(camera, play(script), {disk.archive(script.layout)});
  };
  EXPECT_EQ(error_of<UsageError>(build), "");
  camera.wiring.lag = frames(lag);
  EXPECT_THAT(error_of<UsageError>(build),
              HasSubstr("with lag = 20 frames: use at least 45 frames"));
}

}  // namespace
}  // namespace camtrig::test
