#include <csignal>

#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

class Commands : public testing::Test {
 protected:
  void SetUp() override { daemon.await_state("armed"); }

  json await_events(std::size_t count) const {
    json events;
    daemon.await([&](const json&) {
      return (events = daemon.ask({"events"}).at("events")).size() >= count;
    });
    return events;
  }

  Served daemon{quiet_camera + "lag = '20s'"};
};

TEST_F(Commands, DisarmingKeepsRulesButNotTheOperatorFromTriggering) {
  EXPECT_EQ(run(daemon.command({"status", "--check"})).status, 0);
  daemon.ask({"disarm"});
  daemon.ask({"set", always_true});
  const json frame = daemon.ask({"trigger"}).at("frame");
  const json event = await_events(1).at(0);
  EXPECT_EQ(event.at("frame"), frame);
  EXPECT_EQ(event.at("rule"), "manual");
  EXPECT_EQ(answer({"info", event.at("path")}).at("frames"), 11);

  const Outcome check = run(daemon.command({"status", "--check"}));
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.out, HasSubstr("main: disarmed"));
  daemon.ask({"set", "--remove", "rule.brightness"});
  daemon.ask({"arm"});
  daemon.ask({"relearn"});
  EXPECT_EQ(daemon.await_state("armed").at("events"), 1);
}

TEST_F(Commands, TriggerForAPastFrameAndItsTime) {
  daemon.await([](const json& camera) { return camera.at("frames") > 30; });
  EXPECT_EQ(daemon.ask({"trigger", "--frame", "20"}).at("frame"), 20);
  const json event = await_events(1).at(0);
  EXPECT_EQ(event.at("first"), 15);
  EXPECT_EQ(event.at("complete"), true);
  const double time = std::stod(run({"date", "-d", event.at("time"), "+%s.%N"}).out);
  EXPECT_EQ(daemon.ask({"trigger", "--at", fmt::format("{:.4f}", time - 0.045)}).at("frame"), 15);
  expect_refusal(daemon.command({"trigger", "--ago", "1h"}), 2, "has left the ring");
}

TEST_F(Commands, RecordMoreFramesThanTheRingHolds) {
  daemon.ask({"set", "lag=0", "ring=200"});
  const Outcome recorded = run(daemon.command({"record", "--frames", "250"}));
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  const json info = answer({"info", recorded.out.substr(0, recorded.out.size() - 1)});
  EXPECT_EQ(info.at("frames"), 250);
  EXPECT_EQ(info.at("complete"), true);
}

TEST_F(Commands, RecordSaysSoWhenTheSourceEndsFirst) {
  daemon.ask({"set", "sim.frames=100"});
  const Outcome cut = run(daemon.command({"record", "--frames", "500"}));
  EXPECT_EQ(cut.status, 1) << cut.err;
  expect_refusal(daemon.command({"record", "--frames", "1"}), 1, "has stopped");
}

TEST_F(Commands, ListAndDownloadTheRecordingsOfAnEarlierRun) {
  daemon.ask({"set", "sim={width=640,height=480}", "lag=0", "ring=100", "fps=20"});
  const json event = daemon.ask({"record", "--frames", "8"});
  daemon.stop(SIGTERM);
  daemon.start(quiet_camera);
  EXPECT_EQ(daemon.ask({"events"}).at("events"), json::array({event}));

  const Words download{"download", event.at("name"), "--out", daemon.dir / "copy"};
  const std::string copy = daemon.ask(download).at("path");
  EXPECT_TRUE(read_file(copy) == read_file(event.at("path")));
  EXPECT_EQ(answer({"info", copy}).at("sidecar"), "matches");
  expect_refusal(daemon.command(download), 1, "is there already");
}

TEST_F(Commands, SnapshotIsAPictureThatFfmpegReadsAsTheSocketSentIt) {
  daemon.ask({"set", "sim.frames=9"});
  daemon.await_state("ended");
  daemon.ask({"snapshot", "--out", daemon.dir / "now.png"});
  EXPECT_EQ(run({"ffmpeg", "-i", daemon.dir / "now.png", "-f", "rawvideo", "-"}).out,
            Wire(daemon.port).ask("snapshot {}").picture().pixels());
}

TEST_F(Commands, WatchPrintsOneValueALineUntilTheDaemonStops) {
  Process watch(daemon.command({"watch", "--json"}));
  watch.await_log("Watching");
  daemon.ask({"set", "post=500"});
  const json frame = daemon.ask({"trigger"}).at("frame");
  daemon.stop(SIGTERM);
  const Outcome watched = watch.finish();
  EXPECT_EQ(watched.status, 1);
  std::vector<json> frames;
  std::istringstream lines(watched.out);
  for (std::string line; std::getline(lines, line);)
    if (const json update = json::parse(line); update.at("type") == "event")
      frames.push_back(update.at("frame"));
  EXPECT_EQ(frames, std::vector{frame});
  expect_refusal(daemon.command({"status"}), 1, "no daemon answers at 127.0.0.1");
}

TEST_F(Commands, CompleteInBash) {
  const auto completions = [&](const std::string& typed) {
    const char* script =
        R"(source <("$0" completion bash); COMP_WORDS=("$0" $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                            _camtrig; echo "${COMPREPLY[*]}")";
    return run({"env", fmt::format("CAMTRIG_SERVER={}", daemon.port), "bash", "-c", script,
                camtrig({}).front(), typed})
        .out;
  };
  EXPECT_EQ(completions("disa"), "disarm\n");
  EXPECT_EQ(completions("record --fr"), "--frames\n");
  EXPECT_EQ(completions("set rule.motion.sen"), "rule.motion.sensitivity\n");
}

TEST_F(Commands, ThePythonExampleRuns) {
  const std::string source = CAMTRIG_SOURCE_DIR;
  const std::string here = daemon.dir.path();
  ASSERT_EQ(
      run({"protoc", "-I", source + "/proto", "--python_out", here, "control.proto", "jobs.proto"})
          .status,
      0);
  // Debian's protobuf is for Debian's Python, whichever is first on PATH.
  const Outcome example =
      run({"env", "-C", here, "PYTHONPATH=.", "/usr/bin/python3", source + "/examples/client.py",
           fmt::format("127.0.0.1:{}", daemon.port)});
  ASSERT_EQ(example.status, 0) << example.err;
  const json event = await_events(1).at(0);
  EXPECT_TRUE(read_file(daemon.dir / event.at("name").get<std::string>()) ==
              read_file(event.at("path")));
  EXPECT_EQ(daemon.ask({"get", "rule.motion.sensitivity"}), 0.5);
}

}  // namespace
}  // namespace camtrig::test
