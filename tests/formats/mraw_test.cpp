#include <boost/algorithm/string/replace.hpp>

#include "tests/formats/camera_files.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using boost::replace_all_copy;
using testing::HasSubstr;

Clip read_pair(const std::string& header, const std::string& pixels = "abcdefgh",
               const std::string& name = "a.cih") {
  const TempDir dir;
  write_file(dir / name, header);
  write_file(dir / "a.mraw", pixels);
  return read_clip(dir / "a.mraw");
}

TEST(Mraw, EveryDepthComesBackFromEitherHeader) {
  expect_property([] {
    const int bits = *rc::gen::element(8, 10, 12, 16);
    const int channels = *rc::gen::element(1, 3);
    const Photron photron{.width = pick(1, 70),
                          .height = pick(1, 20),
                          .frames = pick(1, 3),
                          .pixel_bits = bits * channels,
                          .depth = bits};
    std::string pixels;
    Values expected;
    for (int frame = 0; frame < photron.frames; ++frame) {
      Values values = random_values(photron.width * photron.height * channels, bits, frame);
      pixels += bits == 16 ? bytes_from(values, bits) : pack_high_first(values, bits);
      if (channels == 3) values = luma_of(values);
      expected.insert(expected.end(), values.begin(), values.end());
    }
    const Clip clip =
        pick(0, 1) ? read_pair(photron.cih(), pixels) : read_pair(photron.cihx(), pixels, "a.cihx");
    RC_ASSERT(clip.error.empty());
    RC_ASSERT(clip.values == expected);
    RC_ASSERT(clip.info.layout.bits == bits);
    RC_ASSERT(clip.info.fps == 3000);
    RC_ASSERT(clip.stamps[0].exposure == 20us);
  });
}

TEST(Mraw, ALargeFrameOfOddWidthIsUnpackedAcrossBands) {
  const Values values = random_values(1001 * 700, 12, 1);
  const Photron photron{.width = 1001, .height = 700, .pixel_bits = 12};
  EXPECT_TRUE(read_pair(photron.cih(), pack_high_first(values, 12)).values == values);
}

TEST(Mraw, TwelveBitsInWordsKeepTheirDepthOnEitherSide) {
  const Values low = random_values(8, 12, 1);
  Values high = low;
  for (auto& value : high) value <<= 4;
  for (const auto& [side, stored, values, bits] :
       {std::tuple{"Lower", low, low, 12}, {"Higher", high, low, 12}, {"Lower", high, high, 16}}) {
    const Clip clip = read_pair(Photron{.pixel_bits = 16, .depth = 12, .side = side}.cih(),
                                bytes_from(stored, 16));
    EXPECT_EQ(clip.values, values);
    EXPECT_EQ(clip.info.layout.bits, bits);
  }
}

TEST(Mraw, TheRateIsThatOfTheFramesSaved) {
  EXPECT_EQ(read_pair(Photron{.step = 10}.cih()).info.fps, 300);
}

TEST(Mraw, AHeaderReadsTheSameHoweverItWasSaved) {
  const std::string clean = Photron{}.cih();
  const std::string sizes_first = "Image Width : 4\n" + replace_all_copy(clean, "Image Width", "#");
  for (const std::string& header :
       {"\xef\xbb\xbf" + sizes_first, replace_all_copy(clean, "\n", "\r\n"),
        replace_all_copy(clean, " : ", ":"), replace_all_copy(clean, "\n", " \t\n\n")}) {
    const Clip clip = read_pair(header);
    EXPECT_EQ(bytes_from(clip.values, 8), "abcdefgh") << clip.error;
    EXPECT_EQ(clip.info.fps, 3000);
  }
}

TEST(Mraw, EitherFileMayBeNamedInAnyCaseAndScript) {
  const TempDir dir;
  write_file(dir / "落下 1.2.CIH", Photron{}.cih());
  EXPECT_THAT(read_clip(dir / "落下 1.2.CIH").error, HasSubstr("put 落下 1.2.mraw beside it"));
  write_file(dir / "落下 1.2.MRaw", "BMcdefgh");
  for (const char* name : {"落下 1.2.CIH", "落下 1.2.MRaw"})
    EXPECT_EQ(bytes_from(read_clip(dir / name).values, 8), "BMcdefgh");
  remove(dir / "落下 1.2.CIH");
  EXPECT_THAT(read_clip(dir / "落下 1.2.MRaw").error, HasSubstr("落下 1.2.cih, which says"));
}

TEST(Mraw, ACutFileSaysHowManyFramesAreMissing) {
  const Clip clip = read_pair(Photron{.frames = 5}.cih(), std::string(8 * 2 + 7, 'a'));
  EXPECT_EQ(clip.stamps.size(), 2);
  EXPECT_THAT(clip.error, HasSubstr("3 of its 5 frames are missing"));
}

TEST(Mraw, RefusesAHeaderThatCannotBeRight) {
  const std::string clean = Photron{}.cih();
  for (const auto& [header, cause] : std::vector<std::pair<std::string, std::string>>{
           {Photron{.width = 2'000'000'000}.cih(), "not supported"},
           {Photron{.width = 16'000, .height = 16'000}.cih(), "after 0 whole frames"},
           {Photron{.height = 1}.cih(), "room for 2 frames"},
           {Photron{.frames = -1}.cih(), "lists -1 frames"},
           {Photron{.pixel_bits = 0}.cih(), "0 bits a pixel"},
           {replace_all_copy(clean, "Frame : 1", "Frame : 99999999999"), "lists 99999999999"},
           {replace_all_copy(clean, "3000", "3,000"), "is \"3,000\""},
           {replace_all_copy(clean, "Image Height", ""), "does not state \"Image Height\""},
           {replace_all_copy(clean, "MRaw", "TIFF"), "saved as tiff"}}) {
    const Clip clip = read_pair(header);
    EXPECT_TRUE(clip.stamps.empty());
    EXPECT_THAT(clip.error, HasSubstr(cause));
  }
  EXPECT_THAT(read_pair(Photron{}.cihx().substr(0, 200), "a", "a.cihx").error, HasSubstr("<cih>"));
}

TEST(Mraw, ACameraFileIsASmoothPicture) {
  const auto path = public_data("footage/ball_12bit.cihx");
  if (!path) GTEST_SKIP() << "no public data";
  const Clip clip = read_clip(*path);
  EXPECT_EQ(clip.info.layout, make_layout(384, 384, 12));
  EXPECT_EQ(clip.info.fps, 30'000);
  ASSERT_EQ(clip.stamps.size(), 15);
  EXPECT_EQ(clip.stamps[0].exposure, 20us);
  EXPECT_TRUE(pack_high_first(clip.values, 12) ==
              read_file(*public_data("footage/ball_12bit.mraw")));
  // In any other order of bits, neighbours would differ by a third of the range.
  double steps = 0;
  for (std::size_t i = 2; i < clip.values.size(); ++i)
    steps += std::abs(clip.values[i] - clip.values[i - 2]);
  EXPECT_LT(steps / clip.values.size(), 100);
}

}  // namespace
}  // namespace camtrig::test
