#include <csignal>

#include "tests/cli/program.hpp"

namespace camtrig::test {
namespace {

/// Slow and small, so that a busy machine loses no frame.
const std::string small_camera = "fps = 100\nring = 5000\nsim = {width = 64, height = 48}\n";

class Serve : public testing::Test {
 protected:
  void configure(const std::string& cameras) const {
    write_file(dir / "rig.toml", "recording.dir = 'out'\n" + cameras);
  }

  Words command(const char* name = "serve") const {
    return camtrig({name, "--config", dir / "rig.toml", "--json"});
  }

  static json stop(Process& daemon) {
    daemon.signal(SIGTERM);
    const Outcome outcome = daemon.finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out).at("cameras");
  }

  /// What `info` says of each recording, once it has checked it.
  std::vector<json> recordings() const {
    std::vector<json> found;
    for (const auto& file : std::filesystem::directory_iterator(dir / "out"))
      if (file.is_regular_file() && file.path().extension() != ".json")
        found.push_back(answer({"info", file.path()}));
    return found;
  }

  TempDir dir;
};

TEST_F(Serve, SavesWhatItHoldsAtSigterm) {
  configure(small_camera + "source = 'sim:still'\nmax_length = '1h'\n" + always_true);
  Process daemon(command());
  daemon.await_log(", armed");
  const json camera = stop(daemon).at(0);
  const auto saved = recordings();
  ASSERT_EQ(saved.size(), 1);
  EXPECT_EQ(saved[0].at("sidecar"), "matches");
  EXPECT_EQ(saved[0].at("frames"), camera.at("frames"));
  EXPECT_EQ(saved[0].at("end_reason"), "shutdown");
  EXPECT_EQ(saved[0].at("complete"), false);
}

TEST_F(Serve, ReloadsGoodSettingsAtSighupAndOutlivesBadOnes) {
  const std::string camera = small_camera + "source = 'sim:still'\nextend = false\npost = 2\n";
  configure(camera + "rule.brightness.above = 254");
  Process daemon(command());
  daemon.await_log(", armed");
  const std::vector<std::pair<std::string, std::string>> changes{
      {"pre = ", "not valid TOML"},
      {"rule.motion.region = [0, 0, 65, 1]", "outside the 64x48 frame"},
      {"readings.log = true", "only with a restart"},
      {always_true, "saved as"}};
  for (const auto& [change, reaction] : changes) {
    configure(camera + change);
    daemon.signal(SIGHUP);
    daemon.await_log(reaction);
  }
  const json status = stop(daemon).at(0);
  EXPECT_EQ(status.at("events"), 1);
  EXPECT_EQ(status.at("lost"), 0);
}

TEST_F(Serve, RunsSeveralCamerasAndStaysUpWhenAFileEnds) {
  std::filesystem::rename(make_recording(dir / "in", 10), dir / "clip.cine");
  const std::string camera = "source = 'file:clip.cine'\nfps = 100\nring = 5000\n";
  configure("[camera.once]\n" + camera + always_true + "\n[camera.again]\n" + camera +
            "loop = true\nlearn = 50");
  Process daemon(command());
  daemon.await_log("once: from frame 10, the source has ended");
  daemon.await_log("again: from frame 50, armed");
  const json cameras = stop(daemon);
  EXPECT_EQ(cameras.at(0).at("frames"), 10);
  EXPECT_GT(cameras.at(1).at("frames"), 50);
  const auto saved = recordings();
  ASSERT_EQ(saved.size(), 1);
  EXPECT_EQ(saved[0].at("camera"), "once");
  EXPECT_EQ(saved[0].at("complete"), true);
}

TEST_F(Serve, DemoRecordsThreeEvents) {
  configure("fps = 100\nring = 1000");
  const Outcome demo = run(command("demo"));
  ASSERT_EQ(demo.status, 0) << demo.err;
  EXPECT_EQ(json::parse(demo.out).at("events").size(), 3);
  EXPECT_EQ(recordings().size(), 3);
}

TEST_F(Serve, DemoEndsEvenWithALoopingFile) {
  std::filesystem::rename(make_recording(dir / "in", 10), dir / "clip.cine");
  configure("source = 'file:clip.cine'\nloop = true\n" + always_true);
  Process demo(command("demo"));
  demo.await_log("10 frames analysed");
  EXPECT_EQ(demo.finish().status, 0);
}

}  // namespace
}  // namespace camtrig::test
