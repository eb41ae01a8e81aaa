#include <csignal>

#include "tests/aravis/station.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using CameraSetup = Station;

TEST_F(CameraSetup, TheCamerasTrueValuesAreLoggedAndSaved) {
  const FakeCamera& camera = plug_in();
  start({"fps=300", "exposure_us=20.7", "gain=3", "sensor_region=[8,4,64,48]", "post=1",
         "extend=false", "features.TestBoolean=true", always_true});
  await([&] { return !events.empty(); });
  const json device =
      json::parse(read_file(events[0].path.replace_extension(".json"))).at("device");
  EXPECT_NEAR(device.at("fps"), 1e6 / 3333, 0.05);
  EXPECT_EQ(device.at("exposure_us"), camera.read(FakeCamera::exposure));
  EXPECT_EQ(device.at("gain"), 3);
  EXPECT_EQ(device.at("sensor_region"), json({8, 4, 64, 48}));
  EXPECT_EQ(device.at("TestBoolean"), true);
  EXPECT_EQ(device.at("PtpEnable"), true);
  EXPECT_EQ(events[0].trigger.exposure,
            std::chrono::microseconds(camera.read(FakeCamera::exposure)));
  EXPECT_THAT(log(), HasSubstr("sensor_region=[8,4,64,48]"));
  EXPECT_THAT(log(), HasSubstr("exposure_us = 20.7, but the camera gives"));
}

TEST_F(CameraSetup, TheRateIsWhatResultsAndItsLimitIsLiftedAgain) {
  const FakeCamera& camera = plug_in();
  camera.write(FakeCamera::resulting_fps, 80);
  start({"fps=300"});
  await_log("fps = 300, but the camera gives 80");
  EXPECT_EQ(camera.read(FakeCamera::rate_is_limited), 1);
  stop();
  await([&] { return camera.read(FakeCamera::rate_is_limited) == 0; });
}

TEST_F(CameraSetup, APtpSlaveNamesItsClock) {
  const FakeCamera& camera = plug_in();
  camera.write(FakeCamera::ptp_status, 1);
  start({"post=1", "extend=false", always_true});
  await([&] { return !events.empty(); });
  const FrameStamp& stamp = events[0].trigger;
  EXPECT_EQ(stamp.clock, TimeSource::ptp);
  EXPECT_EQ(stamp.time.time_since_epoch(), stamp.camera_time);
}

TEST_F(CameraSetup, AnEventPulsesTheOutput) {
  const FakeCamera& camera = plug_in();
  start({triggered, "pulse_output=UserOutput1", "post=1", always_true});
  await_start(camera);
  // Neither high nor low, so that the end of the pulse shows.
  camera.write(FakeCamera::output_level, 7);
  play(camera, 1);
  await([&] { return camera.read(FakeCamera::output_level) == 0; });
  EXPECT_EQ(status().events, 1);
}

TEST_F(CameraSetup, PacketsAreMadeToFitTheMtu) {
  const FakeCamera& camera = plug_in();
  ASSERT_EQ(run({"ip", "link", "set", "lo", "mtu", "1500"}).status, 0);
  start({triggered, "features.GevSCPSPacketSize=8000"});
  play(camera, 2);
  await_frames(2);
  EXPECT_EQ(run({"ip", "link", "set", "lo", "mtu", "65536"}).status, 0);
  EXPECT_THAT(log(), HasSubstr("GevSCPSPacketSize=1488"));
  EXPECT_EQ(status().lost(), 0);
}

TEST_F(CameraSetup, APacketSocketIsUsedOnlyIfAskedFor) {
  // Below its title, the kernel lists one on each line.
  const auto packet_sockets = [] {
    return std::ranges::count(run({"cat", "/proc/net/packet"}).out, '\n') - 1;
  };
  for (const int wanted : {0, 1}) {
    const FakeCamera& camera = plug_in();
    start({triggered, fmt::format("packet_socket={}", wanted == 1)});
    play(camera, 2);
    await_frames(2);
    EXPECT_EQ(packet_sockets(), wanted);
    EXPECT_EQ(status().frames, 2);
    stop();
  }
}

TEST_F(CameraSetup, WrongSettingsAreRefusedWithWhatWouldWork) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"features.PixelFormat=RGB8"}, "the camera offers Bayer"},
      {{"features.PixelFormat=Mono9"}, "expected one of"},
      {{"features.Width=5000"}, "features.Width = 5000: expected 1 to 2048"},
      {{"features.Exposure=1"}, "no such feature"},
      {{"features.SensorWidth=1"}, "does not let it be written"},
      {{"features.Width=[1]"}, "a number, text, true or false"},
      {{"exposure_us=1"}, "exposure_us = 1"},
      {{"features.PixelFormat=Mono10p", "sensor_region=[0,0,30,8]"}, "multiple of 4"},
      {{"pulse_output=Line1"}, "UserOutput1"}};
  for (auto [settings, cause] : cases) {
    plug_in();
    settings.insert(settings.end(),
                    {"source=aravis:127.0.0.1", "recording.dir=" + dir.path().string()});
    expect_refusal(camtrig({"serve"}, settings), 2, cause);
  }
}

TEST_F(CameraSetup, CamerasAreListedWithTheirFeaturesAndFoundWithoutAName) {
  plug_in();
  const json listed = answer({"cameras"}).at("cameras");
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0].at("address"), "127.0.0.1");
  EXPECT_EQ(listed[0].at("features").at("Width"), json({{"value", 512}, {"accepts", "1 to 2048"}}));
  EXPECT_THAT(run(camtrig({"cameras", "127.0.0.1"})).out,
              testing::ContainsRegex("PixelFormat +\"Mono8\""));
  start({"source=aravis:"});
  await_frames(1);
}

TEST_F(CameraSetup, AnOperatorsChangeReachesTheCameraOrIsUndone) {
  const FakeCamera& camera = plug_in();
  const std::uint32_t found_exposure = camera.read(FakeCamera::exposure);
  const Served daemon(
      "source = 'aravis:127.0.0.1'\nsensor_region = [0, 0, 64, 48]\nfps = 100\nring = "
      "1000\nfeatures.ChunkModeActive = false\n");
  daemon.await_state("armed");
  const json applied = daemon.ask({"set", "exposure_us=1234", "sensor_region=[0,0,32,48]"});
  EXPECT_GT(applied.at("cameras").at(0).at("gap_seconds"), 0);
  EXPECT_EQ(camera.read(FakeCamera::exposure), 1234);

  expect_refusal(daemon.command({"set", "exposure_us=99", "features.NoSuchFeature=1"}), 2,
                 "NoSuchFeature");
  expect_refusal(daemon.command({"set", "source=aravis:127.0.0.3"}), 1, "no camera answers");
  for (const Words& change :
       std::vector<Words>{{"features.TriggerMode=On", "features.NoSuchFeature=1"},
                          {"features.PixelFormat=RGB8"},
                          {"gain=9999"},
                          {"sensor_region=[0,0,8,8]", "rule.motion.region=[0,0,9,9]"}}) {
    Words words{"set"};
    words.insert(words.end(), change.begin(), change.end());
    EXPECT_EQ(run(daemon.command(words)).status, 2) << change.front();
  }
  EXPECT_EQ(daemon.await_state("armed").at("width"), 32);
  EXPECT_EQ(camera.read(FakeCamera::exposure), 1234);
  daemon.ask({"unset", "exposure_us"});
  EXPECT_EQ(camera.read(FakeCamera::exposure), found_exposure);
}

TEST_F(CameraSetup, TheDaemonStopsCleanlyWhileItWaitsForACamera) {
  Process daemon(camtrig({"serve", "--json"},
                         {"source=aravis:127.0.0.3", "recording.dir=" + dir.path().string()}));
  daemon.await_log("lost, and being tried again");
  daemon.signal(SIGTERM);
  const Outcome outcome = daemon.finish();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(json::parse(outcome.out).at("cameras").at(0).at("state"), "lost");
}

}  // namespace
}  // namespace camtrig::test
