#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "tests/analyser/backends.hpp"
#include "tests/cli/program.hpp"
#include "tests/formats/clips.hpp"

namespace camtrig::test {
namespace {

Words split(const std::string& text, const char* separator) {
  Words parts;
  return boost::split(parts, text, [&](char c) {
    return std::string_view(separator).find(c) != std::string_view::npos;
  });
}

TEST(Scan, RecordsTheFirstCarOnTheRoadPixelForPixel) {
  const auto road = public_data("footage/road.avi");
  if (!road) GTEST_SKIP() << "no public data";
  const TempDir dir;
  const json scan = answer({"scan", *road, "--out", dir.path()});
  const json& event = scan.at("events").at(0);
  EXPECT_GE(event.at("frame"), 58);
  EXPECT_LE(event.at("frame"), 60);
  EXPECT_EQ(event.at("complete"), true);

  const std::size_t pixels =
      scan.at("width").get<std::size_t>() * scan.at("height").get<std::size_t>();
  const std::size_t first = event.at("first");
  const std::size_t last = event.at("last");
  EXPECT_TRUE(decoded_by_ffmpeg(event.at("path").get<std::string>(), "gray") ==
              decoded_by_ffmpeg(*road, "gray").substr(first * pixels, (last + 1 - first) * pixels));
}

TEST(Scan, RecordsAFolderOfDeepOddSizedImagesExactly) {
  const TempDir dir;
  const auto folder = dir / "капля 水滴";
  std::filesystem::create_directory(folder);
  make_with_ffmpeg(folder / "f%d.png", 12, {"-vf", "scale=37:23", "-pix_fmt", "gray16be"});
  const json scan = answer({"scan", folder, "--out", dir / "out put"},
                           {"fps=100", "rule.brightness={above=0,min_pixels=1}"});
  EXPECT_EQ(scan.at("bits"), 16);
  EXPECT_TRUE(read_clip(scan.at("events").at(0).at("path").get<std::string>()).values ==
              values_of(decoded_by_ffmpeg(folder / "f%d.png", "gray16le"), 16));
}

TEST(Scan, FindingNothingIsSuccess) {
  const Outcome outcome = run(camtrig({"scan", "sim:still"}, {"sim.frames=100"}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("0 events in 100 frames"));
}

TEST(Scan, WritesARowForEachFrameToAFileOrToStandardOutput) {
  const TempDir dir;
  const auto scan = [](const std::string& csv) {
    return run(camtrig({"scan", "sim:still", "--csv", csv}, {"sim.frames=50"}));
  };
  ASSERT_EQ(scan(dir / "a.csv").status, 0);
  const std::string table = read_file(dir / "a.csv");
  const Words rows = split(boost::trim_copy(table), "\n");
  ASSERT_EQ(rows.size(), 51);
  EXPECT_THAT(split(rows[0], ","),
              testing::IsSupersetOf({"frame", "time", "motion.score", "motion.verdict"}));
  EXPECT_THAT(rows[50], testing::StartsWith("49,"));
  EXPECT_EQ(scan("/dev/stdout").out, table);
}

TEST(Scan, NeverOverwritesARecording) {
  const TempDir dir;
  const auto clip = make_recording(dir / "in", 20);
  const auto scan = [&](const std::string& length) {
    const json found =
        answer({"scan", clip, "--out", dir / "out"}, {always_true, "extend=false", length});
    return found.at("events").at(0).at("path").get<std::string>();
  };
  const std::string first = scan("post=4");
  const std::string second = scan("post=9");
  EXPECT_EQ(answer({"info", first}).at("frames"), 5);
  EXPECT_EQ(answer({"info", second}).at("frames"), 10);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir / "out"), {}), 4);
}

TEST(Scan, WarnsOfSimulatorSettingsForAFile) {
  const TempDir dir;
  EXPECT_THAT(run(camtrig({"scan", make_recording(dir.path(), 20)}, {"sim.width=8"})).err,
              HasSubstr("sim.* has no effect"));
}

TEST(Scan, TakesTheSameMemoryForAClipTenTimesAsLong) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer's own memory would be counted";
#endif
  const auto peak_megabytes = [](int frames) {
    const TempDir dir;
    const Outcome outcome =
        run(camtrig({"scan", make_recording(dir / "in", frames), "--backend", "cpu", "--out",
                     dir / "out", "--csv", dir / "a.csv"},
                    {always_true, "ring=2MB", "pre=10", "post=10", "extend=false"}));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.peak_kilobytes / 1000;
  };
  const long long_clip = peak_megabytes(10000);
  EXPECT_LE(long_clip, 2 + 100);
  EXPECT_LE(long_clip, peak_megabytes(1000) + 5);
}

TEST(Histogram, EqualsAPlainCount) {
  const TempDir dir;
  constexpr std::size_t frames = 3;
  constexpr std::size_t pixels = 37UL * 23;
  for (const auto& [bits, bins] : {std::pair{8, 256}, {8, 7}, {12, 64}, {16, 1000}}) {
    const std::string format = bits == 8 ? "gray" : fmt::format("gray{}le", bits);
    const Values values = random_values(frames * pixels, bits, bins);
    write_file(dir / "raw", bytes_from(values, bits));
    ffmpeg({"-f", "rawvideo", "-pix_fmt", format, "-s", "37x23", "-i", dir / "raw", "-c:v", "ffv1",
            dir / "a.mkv"});
    std::vector counts(frames, std::vector<int>(bins));
    for (std::size_t i = 0; i < values.size(); ++i) ++counts[i / pixels][values[i] * bins >> bits];
    EXPECT_EQ(answer({"histogram", dir / "a.mkv", "--bins", std::to_string(bins)}).at("histograms"),
              json(counts));
  }
}

TEST(Info, NoticesAChangedRecordingOrSidecar) {
  const TempDir dir;
  const auto recording = make_recording(dir.path(), 10);
  const auto sidecar = std::filesystem::path(recording).replace_extension(".json");
  EXPECT_EQ(answer({"info", "file:" + recording.string()}).at("sidecar"), "matches");

  const std::string whole = read_file(recording);
  std::string changed = whole;
  changed[changed.size() - 100] ^= 1;
  write_file(recording, changed);
  expect_refusal(camtrig({"info", recording}), 1, "checksum");

  write_file(recording, whole);
  json facts = json::parse(read_file(sidecar));
  facts["width"] = 1;
  write_file(sidecar, facts.dump());
  expect_refusal(camtrig({"info", recording}), 1, "does not match its sidecar");
  write_file(sidecar, "{");
  expect_refusal(camtrig({"info", recording}), 1, "is damaged");
}

class ScanOn : public OnEachBackend {};
CAMTRIG_ON_EACH_BACKEND(ScanOn);

TEST_P(ScanOn, GivesTheEventsAndPixelsOfTheCpu) {
  const auto recorded = [](const std::string& backend) {
    const TempDir dir;
    const json scan =
        answer({"scan", "sim:drop", "--backend", backend, "--out", dir.path()}, {"fps=200"});
    EXPECT_EQ(scan.at("backend"), backend);
    json events = json::array();
    for (const json& event : scan.at("events"))
      events.push_back({event.at("frame"), event.at("first"), event.at("last"), event.at("why"),
                        answer({"info", event.at("path")}).at("checksum")});
    return events;
  };
  const json events = recorded(GetParam());
  EXPECT_FALSE(events.empty());
  EXPECT_EQ(events, recorded("cpu"));
}

}  // namespace
}  // namespace camtrig::test
