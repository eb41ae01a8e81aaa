#include "formats/cine_writer.hpp"
#include "processing/export/clip_writer.hpp"
#include "tests/cli/program.hpp"
#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"

namespace camtrig::test {
namespace {

using std::filesystem::path;

Words exporting(const path& input, const path& output) {
  return {"run", "export", input, "--out", output};
}

TEST(Export, ARangeAndACropReachEveryLosslessFormat) {
  const TempDir dir;
  const path input = make_recording(dir.path(), 20);
  const Clip whole = read_clip(input);
  Values expected;
  for (int frame = 3; frame <= 7; ++frame)
    for (int y = 9; y < 9 + 21; ++y)
      for (int x = 5; x < 5 + 59; ++x) expected.push_back(whole.values[(frame * 48 + y) * 64 + x]);

  for (const char* name : {"-a 1%d.TIF", "-a 1%d.cine", "-a 1%d.mkv", "-a 1%d.h5", "кадры"}) {
    answer(exporting(input, dir / name), {"first=3", "last=7", "crop=[5,9,59,21]"});
    const Clip part = read_clip(dir / name);
    EXPECT_EQ(part.error, "");
    EXPECT_EQ(part.values, expected) << name;
  }
  EXPECT_EQ(read_clip(dir / "-a 1%d.cine").stamps.at(0).time, whole.stamps.at(3).time);
}

TEST(Export, AFolderReadsBackWithItsGaps) {
  const TempDir dir;
  answer(exporting(make_recording(dir.path(), 6), dir / "frames"), {"first=1"});
  remove(dir / "frames/frame_000003.png");
  EXPECT_THAT(read_clip(dir / "frames").numbers(), testing::ElementsAre(0, 1, 3, 4));
}

TEST(Export, FramesKeepTheirNumbersInARecordingThatLacksItsFirst) {
  const TempDir dir;
  const auto writer = open_writer(dir / "a.cine", {"", make_layout(1, 1, 8), 100});
  for (const FrameNumber number : {2, 3, 5000, 5001})
    writer->write({number}, std::array{static_cast<std::byte>(number % 100)}.data());
  writer->finish();
  answer(exporting(dir / "a.cine", dir / "frames"), {"last=3"});
  EXPECT_EQ(read_clip(dir / "frames/frame_000003.png").values, Values{3});
  answer(exporting(dir / "a.cine", dir / "b.cine"), {"first=1"});
  EXPECT_THAT(read_clip(dir / "b.cine").numbers(), testing::ElementsAre(1, 2, 4999, 5000));
  const auto facts = answer({"info", dir / "a.cine"});
  EXPECT_EQ(facts.at("frames"), 4);
  EXPECT_EQ(facts.at("seconds"), 50.02);
}

TEST(Export, FramesThatARecordingLacksAtItsEndCountToo) {
  const TempDir dir;
  const FrameLayout layout = make_layout(8, 8, 8);
  const std::vector<std::byte> pixels(layout.bytes());
  WriteBuffers buffers;
  CineWriter writer(dir / "a.cine", layout, 100, {}, 50);
  for (FrameNumber number = 0; number < 40; ++number)
    writer.append(std::array{FrameView{{number}, pixels.data()}}, buffers);
  writer.finish({0, 49});
  EXPECT_EQ(answer({"scan", dir / "a.cine"}).at("lost"), 10);
  answer(exporting(dir / "a.cine", dir / "b.cine"), {"last=49"});
  EXPECT_EQ(read_clip(dir / "b.cine").numbers().size(), 40);
}

TEST(Export, AFolderWithFramesOfAnotherExportIsRefused) {
  const TempDir dir;
  answer(exporting(make_recording(dir.path(), 6), dir / "frames"), {"last=2"});
  copy_file(dir / "frames/frame_000002.png", dir / "frames/frame_000003.png");
  expect_refusal(camtrig({"info", dir / "frames"}), 1, "frame_000003.png, which its times.csv");
}

TEST(Export, NeverReplacesARecording) {
  const TempDir dir;
  const path recording = make_recording(dir.path(), 3);
  write_file(dir / "a.seq", Norpix{}.bytes());
  expect_refusal(camtrig({"run", "export", dir / "a.seq", "--out", recording, "--force"}), 1,
                 "never replaced");
  EXPECT_EQ(answer({"info", recording}).at("sidecar"), "matches");
}

TEST(Export, ACropKeepsTheColoursOfABayerSensorRight) {
  const TempDir dir;
  write_file(dir / "a.cine", Phantom{.colour = 2, .filter = 4}.bytes());
  answer(exporting(dir / "a.cine", dir / "b.cine"), {"crop=[1,0,2,2]"});
  EXPECT_EQ(read_clip(dir / "b.cine").info.layout.mosaic, Mosaic::grbg);
}

TEST(Export, ACutClipFailsUnlessTheRangeEndsInTime) {
  const TempDir dir;
  write_file(dir / "a.seq", Norpix{.frames = 3, .listed = 9}.bytes());
  const Words command = exporting(dir / "a.seq", dir / "a.tif");
  expect_refusal(camtrig(command), 1, "after 3 whole frames");
  EXPECT_FALSE(exists(dir / "a.tif"));
  answer(command, {"last=2"});
  EXPECT_EQ(read_clip(dir / "a.tif").stamps.size(), 3);
}

TEST(Export, RefusesSettingsThatDoNotFitTheClip) {
  const TempDir dir;
  write_file(dir / "a.seq", Norpix{}.bytes());
  const Words command = exporting(dir / "a.seq", dir / "a.h5");
  expect_refusal(camtrig(command, {"first=3"}), 2, "frames 0 to 2");
  expect_refusal(camtrig(command, {"last=3"}), 2, "frames 0 to 2");
  expect_refusal(camtrig(command, {"first=2", "last=1"}), 2, "at least first = 2");
  expect_refusal(camtrig(command, {"crop=[1,0,4,2]"}), 2, "4x2 frame");
  expect_refusal(camtrig(exporting(dir / "a.seq", dir / "a.avi")), 2, ".mkv");
  EXPECT_FALSE(exists(dir / "a.h5"));
}

TEST(Export, SaysWhenTheTimesContradictTheRate) {
  const auto input = public_data("footage/coalesce.cine");
  if (!input) GTEST_SKIP() << "no public data";
  const TempDir dir;
  EXPECT_THAT(run(camtrig(exporting(*input, dir / "a.tif"))).err, HasSubstr("states 90000 fps"));
  answer(exporting(*input, dir / "b.tif"), {"fps=9000"});
  EXPECT_EQ(read_clip(dir / "b.tif").info.fps, 9000);
}

}  // namespace
}  // namespace camtrig::test
