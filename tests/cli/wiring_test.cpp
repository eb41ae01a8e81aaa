#include <csignal>

#include "daemon/wiring/udp.hpp"
#include "tests/cli/program.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;

/// Reads a datagram by the table in docs/signals.md.
struct Heard {
  std::string bytes;

  std::int64_t number(std::size_t at, std::size_t size) const {
    std::uint64_t value = 0;
    for (const char byte : bytes.substr(at, size))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return static_cast<std::int64_t>(value);
  }
  std::string text(std::size_t at) const {
    const std::string field = bytes.substr(at, 32);
    return field.substr(0, field.find('\0'));
  }
};

class Wiring : public testing::Test {
 protected:
  Words serve(const std::string& cameras) const {
    write_file(dir / "rig.toml", "recording.dir = 'out'\n" + cameras);
    return camtrig({"serve", dir / "rig.toml", "--json"});
  }

  std::string output() const { return fmt::format("output.udp = '{}'\n", plc.address()); }

  /// The next datagram whose detail is this.
  Heard hear(const std::string& detail) {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (std::chrono::steady_clock::now() < deadline)
      if (const auto arrival = plc.receive(1s); arrival && Heard{arrival->bytes}.text(80) == detail)
        return {arrival->bytes};
    throw Error("no datagram said {}", detail);
  }

  static json stop(Process& daemon) {
    daemon.signal(SIGTERM);
    const Outcome outcome = daemon.finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out).at("cameras");
  }

  /// Of a camera's only recording, once `info` has checked it.
  json sidecar(const std::string& camera) const {
    std::vector<json> found;
    for (const auto& file : std::filesystem::directory_iterator(dir / "out")) {
      if (file.path().extension() != ".json") continue;
      const json read = json::parse(read_file(file));
      EXPECT_EQ(answer({"info", read.at("path")}).at("sidecar"), "matches");
      if (read.at("camera") == camera) found.push_back(read);
    }
    EXPECT_EQ(found.size(), 1) << camera;
    return found.at(0);
  }

  TempDir dir;
  wiring::UdpReceiver plc{"0"};
  const std::string common = "ring = 5000\npre = 10\npost = 10\nextend = false\nlag = '5s'\n";
  /// Fires in frame 100.
  const std::string sparking = common +
                               "source = 'sim:spark'\nfps = 200\nsim = {width = 64, height = 48}\n"
                               "rule.brightness = {above = 220, max_events = 1}\n";
  const std::string quiet = common +
                            "source = 'sim:still'\nfps = 70\nsim = {width = 32, height = 32}\n"
                            "rule.brightness.above = 254\n";
};

TEST_F(Wiring, SendsEventsAndStatusAsDocumented) {
  Process daemon(serve(sparking + output() +
                       "rule.dim = {kind = 'brightness', below = 255, action = 'alarm'}"));
  const Heard ready = hear("ready");
  EXPECT_EQ(ready.bytes.size(), 112);
  EXPECT_EQ(ready.bytes.substr(0, 7), "CTRG\1\2\1");
  EXPECT_EQ(ready.number(44, 4), 100'000);

  const Heard event = hear("brightness");
  EXPECT_EQ(event.bytes.substr(0, 6), "CTRG\1\1");
  EXPECT_EQ(event.number(8, 4), 1);
  EXPECT_EQ(event.number(12, 4), 1);
  EXPECT_EQ(event.number(16, 8), 100);
  EXPECT_EQ(event.text(48), "main");

  const Heard spent = hear("spent");
  EXPECT_EQ(spent.number(6, 1), 0);
  EXPECT_EQ(spent.number(12, 4), 1);
  EXPECT_EQ(spent.number(32, 4), 1);
  stop(daemon);
  EXPECT_GT(hear("stopped").number(8, 4), spent.number(8, 4));
  EXPECT_THAT(sidecar("main").at("time").get<std::string>(),
              testing::EndsWith(fmt::format(".{:09}Z", event.number(24, 8) % 1'000'000'000)));
}

TEST_F(Wiring, IsNotReadyOnceTheSourceHasEnded) {
  Process daemon(serve(common + output() + "source = 'sim:still'\nfps = 200\nsim.frames = 3"));
  EXPECT_EQ(hear("ended").number(6, 1), 0);
}

TEST_F(Wiring, ScanNeverSignals) {
  const json scan =
      answer({"scan", "sim:still"}, {always_true, "sim.frames=5", "output.udp=" + plc.address(),
                                     "input.udp=" + plc.address(), "output.ready_line=not a line"});
  EXPECT_EQ(scan.at("events").size(), 1);
  EXPECT_FALSE(plc.receive(0ms));
}

TEST_F(Wiring, TwoCamerasRecordOneEventTogether) {
  Process daemon(serve("[camera.left]\ngroup = 'rig'\n" + sparking +
                       "[camera.right]\ngroup = 'rig'\n" + quiet));
  daemon.await_log("left: event at");
  daemon.await_log("right: event at");
  stop(daemon);
  const json left = sidecar("left");
  const json right = sidecar("right");
  EXPECT_EQ(left.at("group"), right.at("group"));
  EXPECT_EQ(right.at("group").at("time"), left.at("time"));
  EXPECT_EQ(right.at("why").at(0).at("camera"), "left");
  EXPECT_EQ(right.at("rule"), "brightness");
  EXPECT_EQ(right.at("complete"), true);
  EXPECT_EQ(right.at("last").get<int>(), right.at("frame").get<int>() + 10);
}

TEST_F(Wiring, GarbageTriggersNothingAndAFloodTriggersOnce) {
  Process daemon(serve(quiet + "input = {udp = 0, holdoff = '1h'}"));
  const std::string listening = "on UDP 127.0.0.1:";
  const std::string log = daemon.await_log(", armed");
  wiring::UdpSender sender(
      std::to_string(std::stoi(log.substr(log.find(listening) + listening.size()))));
  const auto send = [&](const std::string& text) { sender.send(std::as_bytes(std::span(text))); };
  for (const std::string& garbage :
       {std::string(), std::string("TRIGGER?"), std::string(9000, 'T')})
    send(garbage);
  EXPECT_THAT(daemon.await_log("did not say TRIGGER"), HasSubstr("ignored 0 within"));
  for (int i = 0; i < 1000; ++i) send("TRIGGER\n");
  daemon.await_log("saved as");
  EXPECT_EQ(stop(daemon).at(0).at("events"), 1);
  const json saved = sidecar("main");
  EXPECT_EQ(saved.at("rule"), "input.udp");
  EXPECT_FALSE(saved.contains("group"));
}

TEST_F(Wiring, RefusesWhatCannotWork) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"output.udp = 70000", 2, "camera.main.output.udp = 70000: expected a port"},
      {"output.udp = 'localhost:1'", 2, "in numbers"},
      {"output.period = 5", 2, "expected a time"},
      {"output.alarms = ['lazer']", 2, "no such rule"},
      {"output.alarm_lines = ['a:1', 'a:2']", 2, "a rule for each"},
      {"input.line = '17'", 2, "CHIP:OFFSET"},
      {fmt::format("input.udp = '{}'", plc.address()), 1, "cannot listen"},
      {fmt::format("output.ready_line = '{}:1'", (dir / "chip").native()), 1,
       "cannot open the GPIO chip"}};
  for (const auto& [setting, status, cause] : cases)
    expect_refusal(serve(quiet + setting), status, cause);
}

TEST_F(Wiring, DoctorFailsOnlyWhatWillLoseFramesAndLeavesNoFile) {
  const Words rig{"source=sim:still", "sim={width=32,height=32}",
                  "recording.dir=" + (dir / "new").string()};
  EXPECT_EQ(answer({"doctor"}, rig).at("ok"), true);
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  write_file(dir / "new", "");
  const Outcome outcome = run(camtrig({"doctor"}, rig));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("fix: set recording.dir"));
}

}  // namespace
}  // namespace camtrig::test
