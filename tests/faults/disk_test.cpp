#include <regex>
#include <set>

#include "tests/faults/preload.hpp"
#include "tests/faults/small_disk.hpp"
#include "tests/faults/station.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;

/// One event from frame 0, twice as long as the ring, which is crowded after 500 frames.
const Words long_event{always_true, "max_length=2400", "ring=1200", "fps=1000"};
constexpr int event_kilobytes = 51 * 12 + 100;

class Disk : public testing::Test {
 protected:
  Words and_second_dir(Words settings = {}) const {
    settings.push_back("recording.second_dir=" + second.string());
    return settings;
  }

  void await_part_of(std::int64_t frames) const {
    await("a part", [&] {
      const auto parts = files_in(station.out, ".cine.part");
      return !parts.empty() && fs::file_size(parts[0]) > frames * station.clip.layout.bytes();
    });
  }

  void expect_whole(const fs::path& dir, const std::vector<FrameNumber>& events) const {
    std::vector<FrameNumber> whole;
    for (const json& sidecar : station.await_recordings(dir, events.size()))
      if (sidecar.at("complete") == true) whole.push_back(sidecar.at("frame"));
    EXPECT_EQ(whole, events);
  }

  /// It must reach past the fault with no gap, though a stall of the machine may then end it.
  void expect_long_event_whole(const fs::path& dir) {
    const json sidecar = station.await_recordings(dir, 1).at(0);
    EXPECT_GE(sidecar.at("stored"), 900);
    EXPECT_EQ(sidecar.at("missing"), json::array());
    EXPECT_EQ(station.stop().status, 0);
    EXPECT_THAT(files_in(station.out, ".part"), testing::IsEmpty());
  }

  Station station;
  const fs::path second = station.dir / "second";
};

class RealDisk : public Disk {
 protected:
  void SetUp() override {
    if (!SmallDisk::is_possible()) GTEST_SKIP() << "no mount namespace can be made here";
  }

  std::optional<SmallDisk> disk;
};

TEST_F(RealDisk, WarnsThenHoldsEventsUntilThereIsRoom) {
  disk.emplace(station.out, 100'000);
  station.start({});
  station.await_alarm("disk_low", false);
  disk->remount(event_kilobytes * 3 / 2);
  station.await_alarm("disk_low");
  std::vector events{station.trigger()};
  expect_whole(station.out, events);

  for (int more = 0; more < 3; ++more) events.push_back(station.trigger());
  station.await_alarm("disk_failing");
  station.await_frames(events.back() + 100);
  EXPECT_EQ(audit(station.out, station.clip).size(), 1);
  disk->remount(100'000);
  expect_whole(station.out, events);
  station.await_alarm("disk_failing", false);
  station.await_alarm("disk_low", false);
  EXPECT_EQ(station.stop().status, 0);
}

TEST_F(RealDisk, ALongRecordingGoesOnInTheSameFileOnceThereIsRoom) {
  disk.emplace(station.out, 800 * 12);
  station.start(long_event);
  station.await_alarm("disk_failing");
  disk->remount(100'000);
  expect_long_event_whole(station.out);
}

TEST_F(RealDisk, ALongRecordingMovesWholeToTheSecondDirectory) {
  disk.emplace(station.out, 800 * 12);
  station.start(and_second_dir(long_event));
  expect_long_event_whole(second);
}

TEST_F(RealDisk, StoppingOnAFullDiskFailsAndTheNextStartRecoversWhatFitted) {
  disk.emplace(station.out, event_kilobytes / 2);
  station.start({always_true, "extend=false", "post=50"});
  station.await_alarm("disk_failing");
  const Outcome outcome = station.stop();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("frame 0: .*NOT SAVED: .*No space left"));
  disk->remount(100'000);
  station.restart();
  const json sidecar = audit(station.out, station.clip).at(0);
  EXPECT_EQ(sidecar.at("missing"), json({{sidecar.at("stored"), 50}}));
}

TEST_F(RealDisk, AReadOnlyDiskRaisesTheAlarmBeforeAnyEvent) {
  disk.emplace(station.out, 100'000);
  station.start({});
  disk->remount(100'000, true);
  station.await_alarm("disk_failing");
  const FrameNumber event = station.trigger();
  station.await_frames(event + 100);
  disk->remount(100'000);
  expect_whole(station.out, {event});
}

TEST_F(RealDisk, NothingIsWrittenUnderADiskThatWasUnmounted) {
  disk.emplace(station.out, 100'000);
  station.start({});
  disk.reset();
  station.await_alarm("disk_failing");
  const FrameNumber event = station.trigger();
  station.await_frames(event + 100);
  EXPECT_THAT(files_in(station.out, ".cine"), testing::IsEmpty());
  disk.emplace(station.out, 100'000);
  expect_whole(station.out, {event});
}

TEST_F(Disk, ALongRecordingOutlivesTheRemovalOfItsDirectory) {
  station.start(long_event);
  await_part_of(800);
  const fs::path doomed = station.dir / "doomed";
  fs::rename(station.out, doomed);
  fs::remove_all(doomed);
  expect_long_event_whole(station.out);
}

TEST_F(Disk, AnEventThatFitsTheRingIsWholeThoughItsDiskDies) {
  station.start(and_second_dir({always_true, "extend=false", "post=1000"}), preloading("bad_disk"));
  await_part_of(30);
  write_file(station.out / "dead", "");
  expect_whole(second, {0});
  station.await_alarm("disk_failing");
}

TEST_F(Disk, FramesThatOnlyADeadDiskHadAreListedAndKept) {
  station.start(and_second_dir(long_event), preloading("bad_disk"));
  await_part_of(800);
  write_file(station.out / "dead", "");
  const json rest = station.await_recordings(second, 1).at(0);
  station.stop();
  ASSERT_EQ(rest.at("missing").size(), 1);
  station.restart();
  EXPECT_GT(audit(station.out, station.clip).at(0).at("last"),
            rest.at("missing")[0][1].get<int>() - 1);
}

TEST_F(Disk, ARecordingThatCannotBeSyncedGetsNoFinalName) {
  station.start({}, preloading("bad_disk"));
  write_file(station.out / "no_sync", "");
  const FrameNumber event = station.trigger();
  station.await_alarm("disk_failing");
  EXPECT_THAT(files_in(station.out, ".cine"), testing::IsEmpty());
  fs::remove(station.out / "no_sync");
  expect_whole(station.out, {event});
}

TEST(Storm, OnAStalledDiskEachEventIsWholeOrListed) {
  Station station({.sparks = {10, 14, 18, 40, 44, 80}});
  fs::create_directory(station.out);
  station.start({"ring=800", "extend=false", "pre=8", "post=8"}, preloading("bad_disk"));
  write_file(station.out / "stalled", "");
  station.await_alarm("disk_slow");
  station.await_alarm("event_unsaved");
  fs::remove(station.out / "stalled");
  station.await_alarm("disk_slow", false);
  const Outcome outcome = station.stop();
  const json camera = json::parse(outcome.out).at("cameras").at(0);
  ASSERT_EQ(camera.at("lost"), 0);

  std::set<FrameNumber> told;
  const std::regex unsaved(R"(event at frame (\d+):.*NOT SAVED)");
  for (std::sregex_iterator line(outcome.err.begin(), outcome.err.end(), unsaved);
       line != std::sregex_iterator(); ++line)
    told.insert(std::stoll(line->str(1)));
  EXPECT_EQ(camera.at("unsaved_events"), told.size());
  for (const json& sidecar : audit(station.out, station.clip)) {
    EXPECT_TRUE(sidecar.at("stored") == 17 || sidecar.at("end_reason") == "shutdown");
    EXPECT_TRUE(told.insert(sidecar.at("frame").get<FrameNumber>()).second);
  }
  std::set<FrameNumber> sparks;
  for (FrameNumber frame = 0; frame < camera.at("frames"); ++frame)
    if (station.clip.sparks_at(frame)) sparks.insert(frame);
  EXPECT_EQ(told, sparks);
}

TEST_F(Disk, OnlyOneOfTwoDirectoriesNeedWorkAtTheStart) {
  write_file(station.out, "a file is in the way");
  expect_refusal(station.command("serve", {}), 1, "cannot save recordings in");
  station.start(and_second_dir());
  station.await_alarm("disk_failing");
  expect_whole(second, {station.trigger()});
}

}  // namespace
}  // namespace camtrig::test
