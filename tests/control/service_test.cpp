#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <thread>

#include "daemon/watch/journal.hpp"
#include "daemon/watch/service_manager.hpp"
#include "daemon/watch/watchkeeper.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;

const std::string uneven = "rule.uniformity.limit.min_max.min = 1\n";

std::vector<std::string> spans_in(const json& journal) {
  std::vector<std::string> spans;
  for (const json& entry : journal.at("entries"))
    spans.push_back(fmt::format("{} {}{}", entry.at("kind").get<std::string>(),
                                entry.at("name").get<std::string>(),
                                entry.contains("until") ? "" : "..."));
  return spans;
}

TEST(Alarms, ShowInTheStatusAndTheMetrics) {
  const Served daemon(quiet_camera + uneven);
  daemon.ask({"set", "sim.frames=30"});
  const json camera = daemon.await(
      [](const json& now) { return now.at("state") == "ended" && !now.at("readings").empty(); });
  EXPECT_EQ(camera.at("alarms"), json{"rule.uniformity"});
  const std::string metrics = run({"curl", "-sS", "--noproxy", "*",
                                   fmt::format("http://127.0.0.1:{}/metrics", daemon.web_port)})
                                  .out;
  for (const std::string& line : Words{
           fmt::format("camtrig_frames_total{{camera=\"main\"}} {}\n", camera.at("frames").dump()),
           fmt::format("camtrig_latency_seconds_count{{camera=\"main\"}} {}\n",
                       camera.at("frames").dump()),
           "camtrig_frames_lost_total{camera=\"main\",cause=\"ring_full\"} 0\n",
           "camtrig_alarm{camera=\"main\",alarm=\"rule.uniformity\"} 1\n",
           R"(camtrig_reading{camera="main",rule="uniformity",reading="min_max"} 0.)"})
    EXPECT_THAT(metrics, HasSubstr(line));
}

TEST(Alarms, AndBlindSpansAreThereAfterAKill) {
  Served daemon(quiet_camera);
  daemon.await_state("armed");
  daemon.ask({"disarm"});
  const auto file = daemon.dir / "out/state/journal.jsonl";
  daemon.await([&](const json&) {
    return exists(file) && read_file(file).find("ALARM") != std::string::npos;
  });
  daemon.stop(SIGKILL);
  write_file(file, read_file(file) + R"({"kind":"BLI)");
  daemon.start(quiet_camera);
  daemon.process->await_log(", armed");
  EXPECT_THAT(spans_in(daemon.ask({"alarms"})),
              testing::UnorderedElementsAre("blind learning", "blind disarmed", "alarm disarmed",
                                            "blind not_running", "blind learning"));
}

TEST(Alarms, ThatFlapMakeOneSpanAndLossIsSummedExactly) {
  std::vector<v1::JournalEntry> told;
  Watchkeeper keeper([&](const v1::JournalEntry& entry) { told.push_back(entry); });
  for (FrameNumber frame = 0; frame < 1000; frame += 10) {
    keeper.note("a", Alarm{"lamp", frame % 20 == 0, frame, "dark"});
    keeper.note("a", Outage{{frame + 1, frame + 2},
                            LossCause::ring_full,
                            UtcTime(frame * 1s),
                            UtcTime((frame + 3) * 1s)});
  }
  keeper.end_all();
  ASSERT_EQ(told.size(), 4);
  EXPECT_EQ(told.back().reason(), "200 of frames 1 to 992 (ring_full)");
  EXPECT_EQ(told.back().time(), "1970-01-01T00:00:00.000000000Z");
  EXPECT_EQ(told.back().until(), "1970-01-01T00:16:33.000000000Z");
}

TEST(Alarms, OfVersionOneAreReadAcrossFilesAndSince) {
  const TempDir dir;
  write_file(dir / "journal.1.jsonl",
             R"({"kind":"BLIND","camera":"a","name":"lost","time":"2027-01-01","version":1}
{"kind":"UNSAVED","camera":"a","name":"motion","time":"2027-01-02","until":"2027-01-02","event":{"frame":"7"},"version":1}
)");
  write_file(
      dir / "journal.jsonl",
      R"({"kind":"BLIND","camera":"a","name":"lost","time":"2027-01-01","until":"2027-01-04","version":1})");
  const Journal journal(dir.path());
  EXPECT_EQ(journal.read(9, "", "").entries_size(), 2);
  EXPECT_EQ(journal.read(9, "", "b").entries_size(), 0);
  const v1::Journal later = journal.read(9, "2027-01-03", "a");
  ASSERT_EQ(later.entries_size(), 1);
  EXPECT_EQ(later.entries(0).until(), "2027-01-04");
  EXPECT_EQ(journal.unsaved_events().at(0).frame(), 7);
}

TEST(Hooks, GetWhatHappenedAsTextAndAreKilledAtTheirLimit) {
  const Served daemon(quiet_camera + R"(hooks.time_limit = '2s'
hooks.on_event = ['sh', '-c', 'test -s "$CAMTRIG_PATH" && echo "$0 at $CAMTRIG_FRAME"', '$(echo a); b']
hooks.on_alarm = ['sh', '-c', 'echo "hook of $CAMTRIG_CAMERA $CAMTRIG_ALARM"; sleep 600'])");
  daemon.ask({"disarm"});
  const json frame = daemon.ask({"record", "--frames", "2"}).at("frame");
  EXPECT_THAT(daemon.process->await_log("; b at"),
              HasSubstr(fmt::format("$(echo a); b at {}", frame.dump())));
  EXPECT_THAT(daemon.process->await_log("hooks.on_alarm was killed"),
              HasSubstr("hook of main disarmed"));
}

/// Stands in for systemd.
class Notifications : public testing::Test {
 protected:
  Notifications() {
    sockaddr_un address{AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    EXPECT_EQ(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  }

  /// Those up to one that starts so, or until none has come for `patience`.
  Words until(const std::string& start, std::chrono::milliseconds patience = 1min) const {
    Words heard;
    pollfd readable{socket_.get(), POLLIN};
    while ((heard.empty() || !heard.back().starts_with(start)) &&
           poll(&readable, 1, static_cast<int>(patience.count())) > 0) {
      std::string& text = heard.emplace_back(4096, '\0');
      text.resize(recv(socket_.get(), text.data(), text.size(), 0));
    }
    return heard;
  }

  TempDir dir;
  const std::string path = dir / "notify";

 private:
  Descriptor socket_{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
};

TEST_F(Notifications, TellOfTheStartEachReloadAndTheStop) {
  Served daemon;
  daemon.start(quiet_camera, {"env", "NOTIFY_SOCKET=" + path, "WATCHDOG_USEC=400000"});
  EXPECT_THAT(until("READY=1"), ElementsAre("READY=1"));
  EXPECT_THAT(until("STATUS=main: armed"), Contains("STATUS=main: armed, 0 events, 0 lost"));
  for (int beat = 0; beat < 3; ++beat) EXPECT_THAT(until("WATCHDOG=1"), Contains("WATCHDOG=1"));
  daemon.process->signal(SIGHUP);
  EXPECT_THAT(until("READY=1"), Contains("RELOADING=1"));
  daemon.process->signal(SIGTERM);
  EXPECT_THAT(until("STOPPING=1"), Contains("STOPPING=1"));
  EXPECT_EQ(daemon.process->finish().status, 0);
}

TEST_F(Notifications, StarveTheWatchdogWhileAPipelineDoesNotMove) {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs meanwhile
  setenv("NOTIFY_SOCKET", path.c_str(), 1);
  setenv("WATCHDOG_USEC", "4", 1);
  {
    Rig rig(load_settings({.assignments = {"source=sim:still", "sim.frames=1", "fps=100",
                                           "recording.dir=" + dir.path().string()}}));
    ServiceManager manager;
    const auto feeds = [&] {
      std::this_thread::sleep_for(10ms);
      manager.tend(rig);
      return std::ranges::count(until("WATCHDOG=1", 0ms), "WATCHDOG=1") > 0;
    };
    for (int turn = 0; turn < 20; ++turn) EXPECT_FALSE(feeds());
    rig.start();
    // Also once no frame comes any more.
    int fed = 0;
    for (int turn = 0; turn < 6000 && fed < 4; ++turn) fed += feeds();
    EXPECT_EQ(fed, 4);
  }
  unsetenv("NOTIFY_SOCKET");
  unsetenv("WATCHDOG_USEC");
  // NOLINTEND(concurrency-mt-unsafe)
}

TEST(Unit, PassesSystemdsOwnCheck) {
  const TempDir dir;
  std::string unit = read_file(CAMTRIG_SOURCE_DIR "/systemd/camtrig.service.in");
  const std::string program = "@CMAKE_INSTALL_PREFIX@/bin/camtrig";
  write_file(dir / "camtrig.service",
             unit.replace(unit.find(program), program.size(), camtrig({}).front()));
  const Outcome check = run({"systemd-analyze", "verify", dir / "camtrig.service"});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.err, Not(HasSubstr("camtrig.service")));
}

}  // namespace
}  // namespace camtrig::test
