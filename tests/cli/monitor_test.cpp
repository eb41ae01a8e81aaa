
#include <boost/algorithm/string/split.hpp>
#include <csignal>
#include <fstream>
#include <map>

#include "tests/cli/program.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_csv(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<Row> rows;
  Words titles;
  for (std::string line; std::getline(file, line);) {
    Words cells;
    boost::split(cells, line, [](char c) { return c == ','; });
    if (titles.empty()) {
      titles = cells;
      continue;
    }
    if (cells.size() != titles.size())
      throw Error("a row of {} has {} cells", path.native(), cells.size());
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < cells.size(); ++i) row[titles[i]] = cells[i];
  }
  return rows;
}

TEST(Monitors, ReadTheFlickerOfRealFootage) {
  const auto clip = public_data("footage/drop_flicker.avi");
  if (!clip) GTEST_SKIP() << "no public data";
  const TempDir dir;
  const json scan = answer({"scan", *clip, "--csv", dir / "readings.csv"}, {"rule.uniformity={}"});
  const std::vector<Row> rows = read_csv(dir / "readings.csv");
  EXPECT_EQ(rows.front().at("uniformity.flicker_hz"), "");
  EXPECT_NEAR(std::stod(rows.back().at("uniformity.flicker_percent")), 2.2, 0.15);
  EXPECT_NEAR(30 / std::stod(rows.back().at("uniformity.flicker_hz")), 8.34, 0.05);
  EXPECT_THAT(scan.at("notes").at(0).get<std::string>(), HasSubstr("too low"));
}

TEST(Monitors, FindARealLaserLineAndNoneAboveIt) {
  // The brightest column of row 150, and the last row without the line.
  for (const auto& [name, column, above] : {std::tuple{"dist_01_26cm.png", 231, 64},
                                            {"dist_05_18cm.png", 296, 64},
                                            {"dist_10_8cm.png", 474, 16}}) {
    const auto image = public_data(std::filesystem::path("laser") / name);
    if (!image) GTEST_SKIP() << "no public data";
    const TempDir dir;
    answer({"scan", *image, "--profiles", dir / "line.csv"},
           {"fps=1", "rule.laser.orientation=vertical", "rule.motion.enabled=false"});
    const std::vector<Row> rows = read_csv(dir / "line.csv");
    ASSERT_EQ(rows.size(), 480);
    EXPECT_NEAR(std::stod(rows[150].at("position")), column, 1.5) << name;
    for (int row = 0; row <= above; ++row)
      EXPECT_EQ(rows[row].at("position"), "") << name << " " << row;
    for (int row = 100; row < 420; ++row)
      EXPECT_EQ(rows[row].at("valid"), "1") << name << " " << row;
  }
}

TEST(Monitors, CompareALineWithAStoredReference) {
  const TempDir dir;
  const auto image = [&](const char* name, int height, int row) {
    std::string pixels(40 * height, '\0');
    if (row >= 0) pixels.replace(40 * row, 40, 40, '\xC8');
    write_file(dir / name, fmt::format("P5 40 {} 255\n{}", height, pixels));
    return (dir / name).string();
  };
  const auto settings = [](const std::string& reference) {
    return Words{"fps=1", "rule.laser.reference=" + reference, "rule.laser.action=record",
                 "rule.laser.limit.shift.min=-2"};
  };
  const std::string moved = image("moved.pgm", 64, 27);
  const json scan = answer({"scan", moved}, settings(image("good.pgm", 64, 30)));
  EXPECT_EQ(scan.at("events").at(0).at("why").at(0).at("reason"),
            "shift is -3, under its limit of -2");
  expect_refusal(camtrig({"scan", moved}, settings(image("dark.pgm", 64, -1))), 2,
                 "no line in its reference");
  expect_refusal(camtrig({"scan", moved}, settings(image("tall.pgm", 80, 30))), 2, "40x80");
}

TEST(Scan, SaysHowCloseEachRuleCame) {
  const Words command =
      camtrig({"scan", "sim:spark"},
              {"sim={width=64,height=64}", "rule.brightness={above=200,min_pixels=20}"});
  EXPECT_THAT(run(command).out,
              HasSubstr("never turned true; its highest score was 16 at frame 500, 80% of"));
}

TEST(ReadingsLog, HasEveryFrameOnceInFilesThatEachStartWithTheHeader) {
  const TempDir dir;
  constexpr int frames = 20000;
  Process daemon(
      camtrig({"serve"}, {"source=sim:flicker", "fps=40000",
                          fmt::format("sim={{width=16,height=16,frames={}}}", frames), "ring=40000",
                          "pre=1", "post=1", "rule.uniformity={}", "readings={log=true,file_mb=1}",
                          "recording.dir=" + dir.path().string()}));
  daemon.await_log("the source has ended");
  daemon.signal(SIGTERM);
  ASSERT_EQ(daemon.finish().status, 0);

  ASSERT_TRUE(exists(dir / "main_readings.1.csv"));
  int next = 0;
  for (int older = 9; older >= 0; --older)
    for (const Row& row : read_csv(
             dir / (older == 0 ? "main_readings.csv" : fmt::format("main_readings.{}.csv", older))))
      ASSERT_EQ(row.at("frame"), std::to_string(next++));
  EXPECT_EQ(next, frames);
}

}  // namespace
}  // namespace camtrig::test
