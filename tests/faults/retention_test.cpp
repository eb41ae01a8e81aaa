#include "capture/retention.hpp"

#include "tests/faults/station.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::ElementsAreArray;

/// Five recordings of 0.83 MB, of which the last is a day old, the one before it two, and so on.
class Retention : public testing::Test {
 protected:
  Retention() {
    answer({"scan", station.dir / "clip.cine", "--out", station.out},
           {spark_rule, "pre=20", "post=30"});
    saved = files_in(station.out, ".cine");
    for (std::size_t i = 0; i < saved.size(); ++i)
      fs::last_write_time(saved[i], fs::file_time_type::clock::now() - 24h * (saved.size() - i));
  }

  std::vector<fs::path> left_by(Words settings) {
    settings.emplace_back("rule.spark.above=254");
    station.start(settings);
    EXPECT_EQ(station.stop().status, 0);
    return files_in(station.out, ".cine");
  }

  Station station{{.sparks = {25, 35, 45, 55, 65}}};
  std::vector<fs::path> saved;
};

TEST_F(Retention, DeletesNothingUnlessAskedTo) {
  EXPECT_THAT(left_by({"recording.warn_below=1000TB"}), ElementsAreArray(saved));
}

TEST_F(Retention, DeletesTheOldestPastTheSize) {
  EXPECT_THAT(left_by({"recording.keep_size=2MB"}), ElementsAre(saved[3], saved[4]));
  EXPECT_EQ(files_in(station.out, ".json").size(), 2);
}

TEST_F(Retention, DeletesByAgeButNeverTheNewest) {
  EXPECT_THAT(left_by({"recording.keep_days=2.5"}), ElementsAre(saved[3], saved[4]));
  EXPECT_THAT(left_by({"recording.keep_days=0.5"}), ElementsAre(saved[4]));
}

TEST_F(Retention, SparesWhatWasRenamedOrIsNotOurs) {
  const fs::path renamed = station.out / "best.cine";
  const fs::path foreign = station.out / "foreign.cine";
  fs::rename(saved[0], renamed);
  fs::rename(saved[0].replace_extension(".json"), station.out / "best.json");
  fs::rename(saved[1], foreign);
  write_file(station.out / "foreign.json", R"({"path": "foreign.cine"})");
  EXPECT_THAT(left_by({"recording.keep_size=1kB"}), ElementsAre(renamed, foreign, saved[4]));
}

TEST_F(Retention, ANewRecordingIsTheNewestThoughTheClockWentBack) {
  for (const fs::path& file : saved) fs::last_write_time(file, fs::last_write_time(file) + 1000h);
  station.start({"recording.keep_size=1MB", "rule.spark.above=254"});
  station.daemon->await_log("deleted " + saved[3].string());
  const FrameNumber event = station.trigger();
  station.daemon->await_log("deleted " + saved[4].string());
  EXPECT_EQ(audit(station.out, station.clip).at(0).at("frame"), event);
}

TEST_F(Retention, CountsANewRecordingAtOnceInADirectoryTooLargeToReadOften) {
  Shelf shelf(station.out);
  for (int i = 0; i < 5000; ++i)
    fs::create_hard_link(saved[0], station.out / fmt::format("{}.cine", i));
  const RecordingSettings settings{.keep_size = config::Amount{4e6, config::Amount::Unit::bytes}};
  fs::rename(saved[4], station.dir / "aside");
  camtrig::Retention retention(shelf, settings, {});
  retention.enforce();
  EXPECT_TRUE(exists(saved[0]));

  fs::rename(station.dir / "aside", saved[4]);
  shelf.note_saved(saved[4]);
  retention.enforce();
  EXPECT_FALSE(exists(saved[0]));
  EXPECT_TRUE(exists(saved[1]));
}

TEST_F(Retention, ALimitWithoutAUnitOrOfNothingIsRefused) {
  for (const char* slip : {"recording.keep_size=500", "recording.keep_size=0GB"})
    expect_refusal(station.command("serve", {slip}), 2, "500GB");
}

}  // namespace
}  // namespace camtrig::test
