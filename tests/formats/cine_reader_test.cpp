#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Clip read(const Phantom& phantom) { return read_bytes(phantom.bytes()); }
std::string text_of(const Phantom& phantom) { return bytes_from(read(phantom).values, 8); }

TEST(CineReader, AShortSetupGivesRateAndExposure) {
  const Clip clip = read({});
  EXPECT_EQ(clip.info.fps, 2500);
  EXPECT_FALSE(clip.info.has_times);
  ASSERT_EQ(clip.stamps.size(), 1U);
  EXPECT_EQ(clip.stamps[0].number, 0);
  EXPECT_EQ(clip.stamps[0].exposure, 40us);
}

TEST(CineReader, FramesComeUpright) {
  EXPECT_EQ(text_of({}), "efghabcd");
  EXPECT_EQ(text_of({.flip = true}), "abcdefgh");
  EXPECT_EQ(text_of({.mirror = true}), "hgfedcba");
  EXPECT_EQ(text_of({.width = 3}), "efgabc");
}

TEST(CineReader, TheMosaicTurnsWithThePicture) {
  const auto mosaic_of = [](const Phantom& phantom) { return read(phantom).info.layout.mosaic; };
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 3}), Mosaic::gbrg);
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 4}), Mosaic::rggb);
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 4, .flip = true, .mirror = true}), Mosaic::bggr);
}

TEST(CineReader, PackedFramesAreUnpacked) {
  for (const auto& [bits, packing] : {std::pair{10, 256}, {12, 1024}}) {
    const Values values = random_values(16 * 3, bits, 1);
    const Clip clip = read({.width = 16,
                            .height = 3,
                            .bit_count = 16,
                            .real_bits = 12,
                            .packing = packing,
                            .pixels = pack_high_first(values, bits)});
    EXPECT_EQ(clip.info.layout.bits, bits);
    EXPECT_EQ(clip.values, values);
  }
}

TEST(CineReader, RefusesWhatItCannotRead) {
  EXPECT_THAT(read({.bit_count = 32}).error, HasSubstr("32 bits a pixel"));
  EXPECT_THAT(read({.colour = 1}).error, HasSubstr("compressed"));
  EXPECT_THAT(read({.width = INT32_MAX}).error, HasSubstr("not supported"));
  EXPECT_THAT(read({.width = 16000, .height = 16000}).error, HasSubstr("truncated"));
}

TEST(CineReader, ADamagedHeaderGivesTheFrameOrAnError) {
  const TempDir dir;
  expect_property([&] {
    std::string bytes = Phantom{}.bytes();
    for (int i = 0; i < 2; ++i) bytes[pick(4, 67)] = static_cast<char>(pick(0, 255));
    write_file(dir / "clip", bytes);
    const Clip clip = read_clip(dir / "clip");
    RC_ASSERT(clip.stamps.size() == 1U || clip.error.starts_with(dir.path().native()));
  });
}

TEST(CineReader, CameraFilesMatchFfmpeg) {
  // The second file keeps every tenth frame that its camera took.
  for (const auto& [name, fps, interval] :
       {std::tuple{"still.cine", 100, 0.01}, {"coalesce.cine", 90'000, 10.0 / 90'000}}) {
    const auto path = public_data(std::filesystem::path("footage") / name);
    if (!path) GTEST_SKIP() << "no public data";
    const Clip clip = read_clip(*path);
    Values expected = values_of(decoded_by_ffmpeg(*path, "gray16le"), 16);
    for (auto& value : expected) value >>= 16 - clip.info.layout.bits;
    ASSERT_TRUE(clip.values == expected) << name;
    EXPECT_EQ(clip.info.fps, fps);
    const std::chrono::duration<double> step = clip.stamps[11].time - clip.stamps[1].time;
    EXPECT_NEAR(step.count() / interval, 10, 0.1);
    EXPECT_TRUE(clip.stamps[0].exposure > 1us && clip.stamps[0].exposure < step / 10);
  }
}

TEST(CineReader, LargeAndColourFramesMatchFfmpeg) {
  constexpr int setup_for_ffmpeg = 0x163c;
  const TempDir dir;
  const Phantom tall{.setup_bytes = setup_for_ffmpeg,
                     .width = 516,
                     .height = 1100,
                     .pixels = bytes_from(random_values(516 * 1100, 8, 1), 8)};
  write_file(dir / "a.cine", tall.bytes());
  EXPECT_TRUE(read(tall).values == values_of(decoded_by_ffmpeg(dir / "a.cine", "gray"), 8));

  const Phantom colour{.setup_bytes = setup_for_ffmpeg,
                       .bit_count = 24,
                       .pixels = bytes_from(random_values(8 * 3, 8, 1), 8)};
  write_file(dir / "a.cine", colour.bytes());
  EXPECT_EQ(read(colour).values, luma_of(values_of(decoded_by_ffmpeg(dir / "a.cine", "rgb24"), 8)));
}

TEST(CineReader, TheOldestFilesHaveShortOffsets) {
  EXPECT_EQ(text_of({.version = 0, .frames = 2}), "efghabcdefghabcd");
}

TEST(CineReader, ACutFileSaysHowManyFramesAreMissing) {
  const std::string bytes = Phantom{.frames = 5}.bytes();
  for (const int cut : {17, 20, 24, 32}) {
    const Clip clip = read_bytes(bytes.substr(0, bytes.size() - cut));
    EXPECT_EQ(clip.stamps.size(), 3);
    EXPECT_THAT(clip.error, HasSubstr("2 of its 5 frames are missing"));
  }
}

}  // namespace
}  // namespace camtrig::test
