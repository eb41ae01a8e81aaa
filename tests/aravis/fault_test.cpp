#include "capture/aravis/device.hpp"
#include "tests/aravis/station.hpp"

namespace camtrig::test {
namespace {

using testing::Contains;
using testing::Not;
using Faults = Station;

TEST_F(Faults, ARestartClosesTheRecordingAndIsLoggedAsAnOutage) {
  const auto bright_in = [](FrameRange frames) {
    return [frames](std::int64_t frame, auto out) {
      std::ranges::fill(out, frame >= frames.first && frame <= frames.last ? 255 : 0);
    };
  };
  const FakeCamera* camera = &plug_in(bright_in({5, 5}));
  camera->write(0x100, width);
  camera->write(0x104, height);
  // The size is not in the settings, and the camera forgets it.
  start_with_only({"source=aravis:127.0.0.1", "fps=100", "ring=1000", triggered, "exposure_us=90",
                   "features.ChunkModeActive=false", "rule.brightness={above=200,min_pixels=1}",
                   "pre=10", "post=10"});
  play(*camera, 8);
  await_frames(8);
  camera = &plug_in(bright_in({3, 3}));
  await_log("outage before frame 8");
  EXPECT_THAT(log(), HasSubstr("from frame 8, lost, and being reconnected"));
  EXPECT_EQ(camera->read(FakeCamera::exposure), 90);

  play(*camera, 20);
  await([&] { return events.size() == 2; });
  EXPECT_EQ(events[0].frames, (FrameRange{0, 7}));
  EXPECT_EQ(events[0].end_reason, EndReason::camera_lost);
  EXPECT_FALSE(events[0].complete());
  EXPECT_TRUE(exists(events[0].path));
  EXPECT_EQ(events[1].trigger.number, 11);
  EXPECT_EQ(events[1].frames, (FrameRange{1, 21}));
  EXPECT_EQ(events[1].missing, (std::vector<FrameRange>{{1, 7}}));
  EXPECT_EQ(status().state, State::armed);
  EXPECT_EQ(status().lost(), 0);
}

TEST_F(Faults, ASilentCameraIsStartedAgainButATriggeredOneIsLeftAlone) {
  const FakeCamera& running = plug_in();
  const FakeCamera& waiting = plug_in({}, "127.0.0.2");
  const std::string common = "fps=100,sensor_region=[0,0,64,48],silence='0.3s',ring=1000";
  start_with_only({"camera.a={source='aravis:127.0.0.1'," + common + "}",
                   "camera.b={source='aravis:127.0.0.2'," + common + "," + triggered + "}"});
  await_start(waiting);
  await_frames(5);
  running.write(FakeCamera::acquiring, 0);
  await_log("the camera has sent no frame for 0.3 s");
  await_log("a: outage");
  await_frames(status().frames + 20);
  EXPECT_THAT(log(), Not(HasSubstr("b: outage")));
  EXPECT_EQ(status(1).state, State::learning);
}

TEST_F(Faults, ATriggeredCameraWhoseFramesAreAllTornIsAtFault) {
  const FakeCamera& camera = plug_in();
  start({triggered, "silence=0.1s"});
  await_start(camera);
  for (std::uint16_t id = 1; id <= 16; ++id) camera.send({id, id, 100});
  await_log("no frame arrives whole");
  await_log("outage before frame 16");
  EXPECT_EQ(status().lost(), 16);
}

TEST_F(Faults, AnAbsentCameraAndAHeldOneJoinWhenTheyCanAndStopNoOther) {
  plug_in({}, "127.0.0.2");
  std::optional<aravis::Device> other_program("127.0.0.2");
  start_with_only({"camera.absent={source='aravis:127.0.0.1',sensor_region=[0,0,64,48]}",
                   "camera.held={source='aravis:127.0.0.2',sensor_region=[0,0,32,32],fps=50}",
                   "camera.sim={source='sim:still',fps=100,sim={width=64,height=48}}"});
  await_log("no camera answers at 127.0.0.1");
  await_log("held by another program");
  EXPECT_EQ(status(0).state, State::lost);
  EXPECT_THAT(status(1).alarms(), Contains(testing::Key("camera_lost")));
  await([&] { return status(2).state == State::armed; });

  plug_in();
  other_program.reset();
  await([&] { return status(0).frames > 0 && status(1).frames > 0; });
  EXPECT_THAT(status(0).alarms(), Not(Contains(testing::Key("camera_lost"))));
  stop();
}

TEST_F(Faults, AnUnpluggedCameraSaysSoUntilTheEnd) {
  // An address of its own, since the attempts to reach it outlast the test.
  plug_in({}, "127.0.0.3");
  start({"source=aravis:127.0.0.3", "silence=0.3s"});
  await_frames(3);
  unplug("127.0.0.3");
  await([&] { return status().state == State::lost; });
  EXPECT_THAT(status().alarms(), Contains(testing::Key("camera_lost")));
  stop();
  EXPECT_THAT(log(), HasSubstr("outage before frame"));
}

}  // namespace
}  // namespace camtrig::test
