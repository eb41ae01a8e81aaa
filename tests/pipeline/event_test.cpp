#include <algorithm>
#include <random>

#include "../analyser/backends.hpp"
#include "../measure/reference.hpp"
#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::ElementsAre;

/// What users see of an event, to compare.
std::string outline(FrameNumber trigger, FrameRange range, const std::set<FrameNumber>& missing,
                    bool complete) {
  std::string text = fmt::format("{}: {}-{} {}", trigger, range.first, range.last,
                                 complete ? "complete" : "lacks");
  for (const FrameNumber frame : missing) text += fmt::format(" {}", frame);
  return text;
}

std::vector<std::string> outlines(const Story& story) {
  std::vector<std::string> all;
  for (const Event& event : story.events) {
    std::set<FrameNumber> missing;
    for (const FrameRange& gap : event.missing)
      for (FrameNumber frame = gap.first; frame <= gap.last; ++frame) missing.insert(frame);
    all.push_back(outline(event.trigger.number, event.frames, missing, event.complete()));
  }
  return all;
}

/// The events of a brightness rule, worked out from the manual's words.
std::vector<std::string> expected_outlines(const Script& script, int pre, int post, bool extend,
                                           int max_length) {
  std::vector<FrameRange> runs;
  bool was_true = false;
  for (FrameNumber frame = 0; frame < script.frames; ++frame) {
    if (script.lost.contains(frame)) continue;
    const bool is_true = script.bright.contains(frame);
    if (is_true && !was_true) runs.push_back({frame});
    if (is_true) runs.back().last = frame;
    was_true = is_true;
  }
  std::vector<std::string> all;
  for (const FrameRange& run : runs) {
    const FrameNumber first = std::max<FrameNumber>(run.first - pre, 0);
    const FrameNumber wanted = (extend ? run.last : run.first) + post;
    const FrameNumber last = std::min({wanted, first + max_length - 1, script.frames - 1});
    const std::set missing(script.lost.lower_bound(first), script.lost.upper_bound(last));
    const bool capped = last < wanted && last == first + max_length - 1;
    all.push_back(outline(run.first, {first, last}, missing, missing.empty() && !capped));
  }
  return all;
}

std::set<FrameNumber> pick_stretches(FrameNumber frames, int most, int longest) {
  std::set<FrameNumber> chosen;
  for (int count = pick(0, most); count > 0; --count) {
    const auto first = pick<FrameNumber>(0, frames - 1);
    const FrameNumber end = std::min(first + pick(1, longest), frames);
    for (FrameNumber frame = first; frame < end; ++frame) chosen.insert(frame);
  }
  return chosen;
}

class EventTest : public OnEachBackend {
 protected:
  static BackendSettings pick_backend() {
    return {on_gpu() ? BackendSettings::Choice::gpu : BackendSettings::Choice::cpu, pick(1, 5),
            pick(1, 3), pick(1, 20)};
  }
};

TEST_P(EventTest, EveryEventGetsExactlyItsFramesHoweverTheyOverlap) {
  expect_property([] {
    Script script{.frames = pick(1, 150), .live = pick(0, 1) == 1};
    script.bright = pick_stretches(script.frames, 12, 14);
    script.lost = pick_stretches(script.frames, 4, 6);
    const int pre = pick(0, 20);
    const int post = pick(0, 20);
    const int max_length = pre + 1 + post + pick(0, 20);
    CameraSettings camera = spark_camera(pre, post, pick(0, 1) == 1);
    camera.max_length = frames(max_length);
    camera.backend = pick_backend();
    // A scan waits, so the smallest ring must do. A live one can hold the whole clip.
    camera.ring = frames(script.live ? 600 : pre + 5 + pick(0, 9));

    Disk disk;
    const Story story = follow(camera, script, &disk);
    RC_ASSERT(outlines(story) == expected_outlines(script, pre, post, camera.extend, max_length));
    for (const Event& event : story.events) RC_ASSERT(is_recorded_exactly(event, script, disk));
    RC_ASSERT(story.status.lost() == std::ssize(script.lost));
    RC_ASSERT(story.status.frames + story.status.lost() == script.frames);
    RC_ASSERT(outlines(follow(camera, script)) == outlines(story));
  });
}

TEST_P(EventTest, TheSameFramesGapsAndCommandsGiveTheSameEvents) {
  expect_property([] {
    Script script{.layout = pick_layout(60), .frames = 120};
    const Region region = pick_region(script.layout);
    RC_PRE(region.area() >= 16);
    script.bright = pick_stretches(script.frames, 5, 4);
    script.lost = pick_stretches(script.frames, 3, 4);
    script.paint = [&script](FrameNumber frame, std::span<std::byte> pixels) {
      std::minstd_rand noise(frame + 1);
      for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] = std::byte(i % 2 == 0 ? i % 50 + noise() % 3 : 0);
      if (script.bright.contains(frame))
        std::ranges::fill(pixels.subspan(noise() % pixels.size()), std::byte{0xF7});
    };
    CameraSettings camera = spark_camera(3, 2);
    camera.learn = frames(pick(8, 20));
    camera.rules = {{"motion", MotionSettings{}, true, region},
                    {"histogram", HistogramSettings{.bins = pick(2, 256)}}};
    const int relearn_at = pick(0, 119);
    const int change_at = pick(0, 119);

    const auto record = [&](const BackendSettings& backend, bool live) {
      script.live = live;
      CameraSettings used = camera;
      used.backend = backend;
      used.ring = frames(600);
      std::vector<Finding> findings;
      Disk disk;
      Pipeline pipeline(used, play(script),
                        {disk.archive(script.layout), [&](const FrameReport& frame) {
                           for (const Verdict& verdict : frame.verdicts)
                             findings.push_back(verdict.finding);
                         }});
      used.rules[0].kind = MotionSettings{.sensitivity = 2};
      pipeline.relearn(relearn_at);
      pipeline.apply(*pipeline.prepare(used), change_at);
      pipeline.trigger(77);
      const std::vector<std::string> events = outlines(follow(pipeline));
      return std::tuple(events, findings, disk.recordings);
    };
    const bool same = record({BackendSettings::Choice::cpu, 1, 1, 1}, false) ==
                      record(pick_backend(), pick(0, 1) == 1);
    RC_ASSERT(same);
  });
}

CAMTRIG_ON_EACH_BACKEND(EventTest);

TEST(Events, RulesThatTurnTrueTogetherMakeOneEvent) {
  CameraSettings camera = spark_camera(2, 2);
  camera.rules.push_back({"glint", BrightnessSettings{.above = 240}});
  const Story story = follow(camera, {.bright = {50}});
  ASSERT_THAT(story.event_frames(), ElementsAre(50));
  EXPECT_THAT(story.events[0].causes, ElementsAre(testing::Field(&Cause::rule, "spark"),
                                                  testing::Field(&Cause::rule, "glint")));
}

TEST(Events, ARunThatPausesForLongerThanPostIsRecordedThroughThePause) {
  Script script{.fps = 1000};
  script.paint = [](FrameNumber frame, std::span<std::byte> pixels) {
    if (frame == 120 || frame == 150) std::ranges::fill(pixels.subspan(0, 100), std::byte{200});
  };
  CameraSettings camera = spark_camera(1, 2);
  camera.rules = {{"motion", MotionSettings{}}};
  Disk disk;
  const Story story = follow(camera, script, &disk);
  ASSERT_THAT(outlines(story), ElementsAre("120: 119-152 complete"));
  EXPECT_TRUE(is_recorded_exactly(story.events[0], script, disk));
}

}  // namespace
}  // namespace camtrig::test
