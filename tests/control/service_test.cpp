#include <csignal>

#include "daemon/watch/journal.hpp"
#include "daemon/watch/watchkeeper.hpp"
#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;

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

}  // namespace
}  // namespace camtrig::test
