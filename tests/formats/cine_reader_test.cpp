#include <algorithm>
#include <cstring>

#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A one-frame file as old Phantom software writes it: a short SETUP and no tagged blocks.
struct Phantom {
  int width = 4;
  int height = 2;
  int bit_count = 8;
  int real_bits = 8;
  int packing = 0;
  int colour = 0;
  int filter = 0;
  bool flip = false;
  bool mirror = false;
  std::string pixels = "abcdefgh";

  std::string bytes() const {
    constexpr int setup = 84;
    constexpr int offsets = setup + 900;
    const auto size = static_cast<int>(pixels.size());
    const std::vector<std::pair<int, std::int32_t>> fields{
        {0, 'C' | 'I' << 8 | 44 << 16},
        {4, colour | 1 << 16},
        {16, -7},
        {20, 1},
        {24, 44},
        {28, setup},
        {32, offsets},
        {48, width},
        {52, height},
        {56, 1 | bit_count << 16},
        {60, packing},
        {64, size},
        {setup + 140, 'S' | 'T' << 8 | 900 << 16},
        {setup + 756, mirror},
        {setup + 760, flip},
        {setup + 768, 2500},
        {setup + 772, 40},
        {setup + 808, filter},
        {setup + 896, real_bits},
        {offsets, offsets + 8},
        {offsets + 8, 8},
        {offsets + 12, size}};
    std::string file(offsets + 16, '\0');
    for (const auto& [at, value] : fields) std::memcpy(&file[at], &value, sizeof value);
    return file + pixels;
  }

  Clip read() const {
    const TempDir dir;
    write_file(dir / "clip", bytes());
    return read_clip(dir / "clip");
  }
};

std::string text_of(const Phantom& phantom) { return bytes_from(phantom.read().values, 8); }

TEST(CineReader, AShortSetupGivesRateAndExposure) {
  const Clip clip = Phantom{}.read();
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
  const auto mosaic_of = [](const Phantom& phantom) { return phantom.read().info.layout.mosaic; };
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 3}), Mosaic::gbrg);
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 4}), Mosaic::rggb);
  EXPECT_EQ(mosaic_of({.colour = 2, .filter = 4, .flip = true, .mirror = true}), Mosaic::bggr);
}

TEST(CineReader, PackedFramesAreUnpacked) {
  for (const auto& [bits, packing] : {std::pair{10, 256}, {12, 1024}}) {
    const Values values = random_values(16 * 3, bits, 1);
    const Clip clip = Phantom{.width = 16,
                              .height = 3,
                              .bit_count = 16,
                              .real_bits = 12,
                              .packing = packing,
                              .pixels = pack_high_first(values, bits)}
                          .read();
    EXPECT_EQ(clip.info.layout.bits, bits);
    EXPECT_EQ(clip.values, values);
  }
}

TEST(CineReader, RefusesWhatItCannotRead) {
  EXPECT_THAT(Phantom{.bit_count = 24}.read().error, HasSubstr("interpolated colour"));
  EXPECT_THAT(Phantom{.colour = 1}.read().error, HasSubstr("compressed"));
  EXPECT_THAT(Phantom{.width = INT32_MAX}.read().error, HasSubstr("not supported"));
  EXPECT_THAT((Phantom{.width = 16000, .height = 16000}.read().error), HasSubstr("truncated"));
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

}  // namespace
}  // namespace camtrig::test
