#include "capture/recording_store.hpp"
#include "capture/sidecar.hpp"
#include "tests/faults/kills.hpp"
#include "tests/faults/preload.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// Runs `demo`, which ends by itself. False if it got there before that call.
bool kill_at_call(const Station& station, int call, const Words& settings = {}) {
  Words environment = preloading("bad_disk");
  environment.push_back(fmt::format("KILL_AT_CALL={}", call));
  return run(station.command("demo", settings, environment)).status == 128 + SIGKILL;
}

/// Leaves the part of a recording that was to go on for long.
void kill_while_recording(Station& station) {
  station.start({always_true, "max_length=10000"});
  await("a part", [&] {
    const auto parts = files_in(station.out, ".cine.part");
    return !parts.empty() && fs::file_size(parts[0]) > 500'000;
  });
  station.stop(SIGKILL);
}

TEST(Kill, BeforeEachStepOfSaving) {
  KillTally tally;
  for (int call = 1;; ++call) {
    SCOPED_TRACE(call);
    Station station({.frames = 4, .sparks = {1}});
    if (!kill_at_call(station, call)) break;
    check_recovery(station, tally);
  }
  EXPECT_GT(tally.without_frames, 0);
  EXPECT_GT(tally.recovered, 5);
  EXPECT_GT(tally.final_before, 0);
}

TEST(Kill, AtRandomMoments) {
  std::mt19937 random(1);
  KillTally tally;
  for (int kill = 0; kill < 5 || tally.recovered == 0; ++kill) kill_at_random(random, tally);
  EXPECT_GT(tally.frames_recovered, 0);
}

TEST(Kill, RecoveryItselfMayBeKilledAgainAndAgain) {
  Station station({.frames = 4});
  kill_while_recording(station);
  for (int call = 1; files_in(station.out, ".cine").empty(); ++call) kill_at_call(station, call);
  KillTally tally;
  check_recovery(station, tally);
  const auto saved = audit(station.out, station.clip);
  ASSERT_EQ(saved.size(), 1);
  EXPECT_EQ(saved[0].at("complete"), false);
  EXPECT_EQ(saved[0].at("end_reason"), "interrupted");
  EXPECT_EQ(saved[0].at("rule"), "brightness");
  EXPECT_EQ(answer({"info", saved[0].at("path")}).at("sidecar"), "matches");
}

TEST(Kill, APowerCutThatTookAFrameAndTheNoteCostsNoOtherFrame) {
  Station station;
  kill_while_recording(station);
  const fs::path part = files_in(station.out, ".cine.part").at(0);
  std::string bytes = read_file(part);
  bytes[bytes.find("CTRG") + 3 * (48 + station.clip.layout.bytes()) + 100] ^= 1;
  write_file(part, bytes);
  write_file(files_in(station.out, ".event.part").at(0), "");
  station.restart();
  const json sidecar = audit(station.out, station.clip).at(0);
  EXPECT_EQ(sidecar.at("missing"), json::parse("[[3, 3]]"));
  EXPECT_EQ(sidecar.at("camera"), "main");
  const Outcome ffmpeg =
      run({"ffmpeg", "-i", sidecar.at("path"), "-vsync", "0", "-f", "rawvideo", "-"});
  EXPECT_EQ(ffmpeg.out.size(),
            sidecar.at("stored").get<std::size_t>() * station.clip.layout.bytes());
}

TEST(Kill, TheStoreTellsOfEachEventThatItRecoversOrFindsLost) {
  for (const bool is_lost : {false, true}) {
    Station station;
    kill_while_recording(station);
    const json opening = json::parse(read_file(files_in(station.out, ".event.part").at(0)));
    if (is_lost) write_file(files_in(station.out, ".cine.part").at(0), "");
    RecordingStore store({.dir = station.out});
    std::vector<News> news;
    await("news", [&] { return !(news = store.take_news()).empty(); });
    const json told = event_json(news.at(0).event.value());
    for (const char* key : {"camera", "frame", "time", "why"})
      EXPECT_EQ(told.at(key), opening.at(key));
    EXPECT_EQ(told.contains("unsaved"), is_lost);
    EXPECT_EQ(told.at("path").is_null(), is_lost);
  }
}

TEST(Kill, RecoveryLeavesWhatItDoesNotUnderstand) {
  Station station;
  fs::create_directory(station.out);
  const fs::path download = station.out / "download.cine.part";
  const fs::path damaged = station.out / "main_20270102T080656.123Z_f58.5e1f00c4.cine.part";
  for (const fs::path& file : {download, damaged}) write_file(file, std::string(100'000, 'x'));
  station.start({});
  station.await_alarm("recovery_failed");
  station.daemon->await_log(damaged.string() + " cannot be recovered");
  EXPECT_THAT(files_in(station.out, ".part"), ElementsAre(download, damaged));
}

TEST(OneDirectory, ASecondDaemonLeavesTheFirstOnesPartAlone) {
  Station first;
  first.start({always_true, "max_length=1min"});
  await("a part", [&] { return files_in(first.out, ".part").size() == 2; });
  Station second;
  second.start({"recording.dir=" + first.out.string()});
  EXPECT_THAT(second.stop().err, Not(HasSubstr("earlier run")));
  EXPECT_EQ(first.stop().status, 0);
  const auto saved = audit(first.out, first.clip);
  ASSERT_EQ(saved.size(), 1);
  EXPECT_EQ(saved[0].at("end_reason"), "shutdown");
}

/// A clip's times are its own, so every scan finds the same events in the same millisecond, as
/// after a clock that steps back.
TEST(OneDirectory, EventsOfOneNameReplaceNothing) {
  const Station station({.sparks = {10, 30, 50, 70, 90}});
  std::array<std::optional<Process>, 4> scans;
  for (auto& scan : scans)
    scan.emplace(camtrig({"scan", station.dir / "clip.cine", "--out", station.out}, {spark_rule}));
  for (auto& scan : scans) {
    const Outcome outcome = scan->finish();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr(".part")));
  }
  EXPECT_EQ(audit(station.out, station.clip).size(), 20);
  EXPECT_EQ(files_in(station.out, "").size(), 40);
}

}  // namespace
}  // namespace camtrig::test
