#include "script.hpp"

namespace camtrig::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// The left half is bright in frames 10 to 19, the right half in 15 to 29.
Script two_lamps() {
  Script script{.frames = 50};
  paint_with(script, [](FrameNumber frame, int x, int /*y*/) {
    const bool lit = x < 16 ? frame >= 10 && frame < 20 : frame >= 15 && frame < 30;
    return lit ? 250 : 0;
  });
  return script;
}

CameraSettings camera_with(const std::vector<RuleSettings>& combinations) {
  CameraSettings camera = spark_camera(0, 0);
  camera.rules = combinations;
  camera.rules.push_back({"left", BrightnessSettings{.above = 200}, true, Region{0, 0, 16, 24}});
  camera.rules.push_back({"right", BrightnessSettings{.above = 200}, true, Region{16, 0, 16, 24}});
  return camera;
}

TEST(Combinations, AllAndAnyFireInPlaceOfTheirMembers) {
  const Story both = follow(camera_with({{"both", AllSettings{{{"left", "right"}}}}}), two_lamps());
  ASSERT_THAT(both.events, ElementsAre(Field(&Event::frames, FrameRange{15, 19})));
  EXPECT_THAT(both.events[0].causes, ElementsAre(Field(&Cause::reason, "left and right true")));
  const Story either =
      follow(camera_with({{"either", AnySettings{{{"left", "right"}}}}}), two_lamps());
  EXPECT_THAT(either.events, ElementsAre(Field(&Event::frames, FrameRange{10, 29})));
}

TEST(Combinations, NestInAnyOrderAndAMemberMayKeepItsOwnAction) {
  CameraSettings camera = camera_with(
      {{"outer", AnySettings{{{"inner"}}}}, {"inner", AllSettings{{{"left", "right"}}}}});
  camera.rules[2].action = Action::record;
  EXPECT_THAT(follow(camera, two_lamps()).event_frames(), ElementsAre(10, 15));
}

TEST(Combinations, RefuseCirclesAndUnknownMembers) {
  const auto refusal = [](const std::vector<RuleSettings>& rules) {
    return error_of<UsageError>([&] { follow(camera_with(rules), {}); });
  };
  EXPECT_THAT(refusal({{"a", AllSettings{{{"left", "rihgt"}}}}}), HasSubstr("names rihgt"));
  EXPECT_THAT(refusal({{"a", AllSettings{{{"b"}}}}, {"b", AnySettings{{{"a"}}}}}),
              HasSubstr("circle"));
  EXPECT_THAT(refusal({{"a", AllSettings{}}}), HasSubstr("needs"));
}

TEST(EveryRule, MinFramesHoldoffAndMaxEventsDoWhatTheManualSays) {
  expect_property([] {
    Script script{.frames = 120};
    for (FrameNumber frame = 0; frame < script.frames; ++frame)
      if (pick(0, 2) > 0) script.bright.insert(frame);
    const int min_frames = pick(1, 4);
    const int holdoff = pick(0, 12);
    const int max_events = pick(1, 15);
    CameraSettings camera = spark_camera(0, 0);
    camera.rules[0].min_frames = frames(min_frames);
    camera.rules[0].holdoff = frames(holdoff);
    camera.rules[0].max_events = max_events;

    std::vector<FrameNumber> expected;
    for (FrameNumber frame = 0, in_a_row = 0; frame < script.frames; ++frame) {
      in_a_row = script.bright.contains(frame) ? in_a_row + 1 : 0;
      const bool held_off = !expected.empty() && frame <= expected.back() + holdoff;
      if (in_a_row == min_frames && !held_off && std::ssize(expected) < max_events)
        expected.push_back(frame);
    }
    RC_ASSERT(follow(camera, script).event_frames() == expected);
  });
}

TEST(EveryRule, OneShotSaysThatItIsSpentUntilArmedAgain) {
  CameraSettings camera = spark_camera(0, 0);
  camera.rules[0].max_events = 1;
  const Script script{.bright = {10, 20, 40, 50}};
  Pipeline pipeline(camera, play(script), {});
  pipeline.set_armed(true, 30);
  const Story story = follow(pipeline);
  EXPECT_THAT(story.event_frames(), ElementsAre(10, 40));
  EXPECT_THAT(story.states, Contains(Field(&StateChange::state, State::spent)));
}

TEST(EveryRule, AnAlarmIsRaisedAndClearedWithoutAnEvent) {
  CameraSettings camera = spark_camera(0, 0);
  camera.rules[0].action = Action::alarm;
  const Story story = follow(camera, {.bright = {10, 199}});
  EXPECT_THAT(story.events, IsEmpty());
  EXPECT_THAT(story.alarms, ElementsAre(Field(&Alarm::frame, 10), Field(&Alarm::raised, false),
                                        Field(&Alarm::frame, 199)));
  EXPECT_THAT(story.status.alarms(), Contains(testing::Key("rule.spark")));
}

TEST(DefaultRule, IsAddedOnlyIfNoRuleRecords) {
  const auto with_default = [](std::vector<RuleSettings> rules) {
    add_default_rule(rules);
    return rules.back().name;
  };
  EXPECT_EQ(with_default({}), "motion");
  EXPECT_EQ(with_default({{"line", LaserSettings{}}}), "motion");
  EXPECT_EQ(with_default({{.name = "line", .kind = LaserSettings{}, .action = Action::record}}),
            "line");
  EXPECT_EQ(with_default({{"spark", BrightnessSettings{}}}), "spark");
}

}  // namespace
}  // namespace camtrig::test
