#include <algorithm>

#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr UtcTime start{1'500'000'000s};

Clip read(const Norpix& norpix) { return read_bytes(norpix.bytes()); }

TEST(Seq, BothVersionsGiveFramesRateAndTimes) {
  for (const auto& [version, last_time] : {std::pair{5, 8002us}, {3, 8000us}}) {
    const Clip clip = read({.version = version});
    EXPECT_EQ(bytes_from(clip.values, 8), "abcdefghabcdefghabcdefgh");
    EXPECT_EQ(clip.info.fps, 250);
    EXPECT_TRUE(clip.info.has_times);
    EXPECT_EQ(clip.stamps.at(2).time, start + last_time);
  }
}

TEST(Seq, WordsKeepTheirDepthHoweverTheyAreAligned) {
  const Values low = random_values(40, 10, 1);
  Values high = low;
  for (auto& value : high) value <<= 6;
  for (const auto& [format, pixels] : {std::pair{100, bytes_from(low, 16)},
                                       {112, bytes_from(high, 16)},
                                       {114, pack_high_first(high, 16)}}) {
    const Clip clip = read({.width = 20,
                            .frames = 1,
                            .pixel_bits = 16,
                            .real_bits = 10,
                            .image_format = format,
                            .pixels = pixels});
    EXPECT_EQ(clip.values, low) << format;
    EXPECT_EQ(clip.info.layout.bits, 10);
  }
}

TEST(Seq, ColourBecomesLumaAndPaddingIsDropped) {
  const Values grey = luma_of({'a', '0', 'z', 'z', 'a', '0'});
  for (const auto& [format, bits, pixels] :
       {std::tuple{400, 24, "a0zza0"}, {200, 24, "z0a_0az_"}, {500, 32, "z0a_0az_"}})
    EXPECT_EQ(
        read(
            {.width = 1, .frames = 1, .pixel_bits = bits, .image_format = format, .pixels = pixels})
            .values,
        grey);
  EXPECT_EQ(bytes_from(read({.width = 3, .frames = 1}).values, 8), "abcefg");
}

TEST(Seq, ALoopRecordingStartsAtItsOldestFrame) {
  const Clip clip = read({.frames = 5, .origin = 2});
  EXPECT_EQ(clip.stamps.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(clip.stamps, {}, &FrameStamp::time));
}

TEST(Seq, AFileThatWasNeverClosedGivesAllItsFrames) {
  EXPECT_EQ(read({.listed = 0}).stamps.size(), 3);
}

TEST(Seq, ACutFileSaysHowManyFramesAreMissing) {
  const std::string bytes = Norpix{.frames = 6}.bytes();
  expect_property([&] {
    const int size = pick(8192, 8192 + 5 * 512 + 15);
    const int whole = (size - 8192 + 512 - 16) / 512;
    const Clip clip = read_bytes(bytes.substr(0, size));
    RC_ASSERT(std::ssize(clip.stamps) == whole);
    RC_ASSERT(clip.error.find(fmt::format("so {} of its 6 frames", 6 - whole)) !=
              std::string::npos);
  });
}

TEST(Seq, RefusesWhatItCannotRead) {
  EXPECT_THAT(read({.compression = 8}).error, HasSubstr("compressed"));
  EXPECT_THAT(read({.image_format = 102}).error, HasSubstr("image format 102"));
  EXPECT_THAT(read({.pixel_bits = 32}).error, HasSubstr("32 bits a pixel"));
  EXPECT_THAT(read({.width = -1}).error, HasSubstr("not supported"));
  EXPECT_THAT(read({.width = 16'000, .height = 16'000}).error, HasSubstr("contradict"));
  EXPECT_THAT(read({.listed = -1}).error, HasSubstr("lists 4294967295 frames"));
}

TEST(Seq, ACameraFileHasItsFramesAndTimes) {
  const auto path = public_data("footage/norpix.seq");
  if (!path) GTEST_SKIP() << "no public data";
  const Clip clip = read_clip(*path);
  EXPECT_EQ(clip.info.layout, make_layout(36, 32, 8));
  EXPECT_EQ(clip.info.fps, 10);
  ASSERT_EQ(clip.stamps.size(), 6);
  EXPECT_TRUE(bytes_from(clip.values, 8).ends_with(read_file(*path).substr(6 * 8192, 36 * 32)));
  EXPECT_EQ(clip.stamps[0].time, UtcTime(1'435'776'075s + 775'430us));
  EXPECT_TRUE(std::ranges::is_sorted(clip.stamps, {}, &FrameStamp::time));
}

}  // namespace
}  // namespace camtrig::test
