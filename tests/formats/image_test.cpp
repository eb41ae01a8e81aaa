#include <sys/stat.h>

#include <algorithm>

#include "formats/plain_png.hpp"
#include "formats/png_writer.hpp"
#include "formats/tiff_writer.hpp"
#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// An image of one pixel, whatever the name says.
void write_pixel(const std::filesystem::path& path, char value) {
  write_file(path, std::string("P5 1 1 255\n") + value);
}

int largest_difference(const Values& a, const Values& b) {
  int largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b.at(i)));
  return largest;
}

TEST(Image, MatchesFfmpegAndNoticesACut) {
  struct Case {
    std::string name;
    std::string pixel_format;
    int bits;
    int tolerance;  ///< ffmpeg rounds colours, and JPEG's transform, in its own way.
  };
  const std::vector<Case> cases{
      {"a.png", "gray", 8, 0},      {"b.png", "gray16be", 16, 0}, {"c.png", "rgba", 8, 1},
      {"d.png", "pal8", 8, 1},      {"e.png", "monob", 8, 0},     {"f.png", "rgb48be", 16, 300},
      {"a.bmp", "gray", 8, 1},      {"b.bmp", "bgr24", 8, 1},     {"a.pgm", "gray", 8, 0},
      {"b.pgm", "gray16be", 16, 0}, {"a.ppm", "rgb24", 8, 1},     {"a.jpg", "yuvj420p", 8, 1},
      {"a.tif", "pal8", 8, 1},      {"c.bmp", "bgra", 8, 1},      {"d.bmp", "pal8", 8, 1},
      {"e.bmp", "monob", 8, 0},     {"b.ppm", "rgb48be", 16, 300}};
  const TempDir dir;
  for (const auto& [name, pixel_format, bits, tolerance] : cases) {
    SCOPED_TRACE(name);
    make_with_ffmpeg(dir / name, 1, {"-s", "45x31", "-pix_fmt", pixel_format});
    const Clip clip = read_clip(dir / name);
    ASSERT_EQ(clip.error, "");
    EXPECT_EQ(clip.info.layout, make_layout(45, 31, bits));
    const std::string expected = decoded_by_ffmpeg(dir / name, bits == 8 ? "gray" : "gray16le");
    EXPECT_LE(largest_difference(values_of(expected, bits), clip.values), tolerance);

    resize_file(dir / name, file_size(dir / name) - 20);
    EXPECT_THAT(read_clip(dir / name).error, AllOf(HasSubstr(name), HasSubstr("truncated")));
  }
}

TEST(Image, APlainPngIsDecodedWithoutLibpngWhateverItsFilter) {
  const TempDir dir;
  for (const auto& [format, channels, bits] :
       {std::tuple{"gray", 1, 8}, {"gray16be", 1, 16}, {"rgb24", 3, 8}, {"rgb48be", 3, 16}}) {
    const Values samples = random_values(37 * 29 * channels, bits, 1);
    write_file(dir / "raw", pack_high_first(samples, bits));
    std::vector<std::string> command{"-f",       "rawvideo", "-s", "37x29",
                                     "-pix_fmt", format,     "-i", dir / "raw"};
    const std::array filters{"none", "sub", "up", "avg", "paeth", "mixed"};
    for (const char* filter : filters)
      command.insert(command.end(), {"-pred", filter, "-c:v", "png", "-f", "image2", dir / filter});
    ffmpeg(command);
    for (const char* filter : filters) {
      const FrameLayout layout = make_layout(37, 29, bits);
      std::string pixels(layout.bytes(), '\0');
      ASSERT_TRUE(read_plain_png(dir / filter, layout, channels,
                                 std::as_writable_bytes(std::span(pixels)).data()));
      EXPECT_EQ(values_of(pixels, bits), channels == 1 ? samples : luma_of(samples)) << filter;
    }
  }
}

TEST(Image, AnyChangedByteOfAPngIsNoticed) {
  const TempDir dir;
  const std::string pixels = bytes_from(random_values(6 * 5, 8, 1), 8);
  write_png(dir / "a.png", make_layout(6, 5, 8), std::as_bytes(std::span(pixels)).data());
  const std::string whole = read_file(dir / "a.png");
  constexpr std::size_t last_chunk_bytes = 12;
  for (std::size_t at = 4; at < whole.size() - last_chunk_bytes; ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    EXPECT_THAT(read_bytes(changed).error, HasSubstr("damaged")) << at;
  }
}

TEST(Image, BmpRowsMayComeTopFirstAndOtherKindsAreRefused) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.bmp", 1, {"-s", "5x1", "-pix_fmt", "gray"});
  std::string bytes = read_file(dir / "a.bmp");
  bytes.replace(bytes.size() - 8, 8, "abcde...fghij...").replace(22, 4, "\xfe\xff\xff\xff");
  EXPECT_EQ(bytes_from(read_bytes(bytes).values, 8), "abcdefghij");
  make_with_ffmpeg(dir / "b.bmp", 1, {"-pix_fmt", "rgb565"});
  EXPECT_THAT(read_clip(dir / "b.bmp").error, HasSubstr("8 bits a colour"));
}

TEST(Image, AnOddJpegIsReadAndAnUnknownKindIsNotCalledDamaged) {
  const TempDir dir;
  make_with_ffmpeg(dir / "a.jpg", 1);
  const std::string whole = read_file(dir / "a.jpg");
  // Some cameras leave the last coefficient of the scan at 0.
  EXPECT_EQ(read_bytes(std::string(whole).replace(whole.find("\xff\xda") + 12, 1, 1, 0)).values,
            read_bytes(whole).values);
  EXPECT_THAT(read_bytes(std::string(whole).replace(whole.find("\xff\xc0") + 4, 1, 1, 12)).error,
              HasSubstr("not an ordinary 8-bit JPEG"));
}

TEST(Image, PgmKeepsItsOwnDepth) {
  const TempDir dir;
  write_file(dir / "a", "P5\n# 3 remarks\r2 1# more\n4095\n\x0f\xff\x01\x02");
  const Clip clip = read_clip(dir / "a");
  EXPECT_EQ(clip.info.layout.bits, 12);
  EXPECT_EQ(clip.values, (Values{4095, 258}));
  write_file(dir / "a", "P5 99999 99999 255\n");
  EXPECT_THAT(read_clip(dir / "a").error, HasSubstr("not supported"));
  write_file(dir / "a", "P5 16000 16000 255\n");
  EXPECT_THAT(error_of([&] { open_reader(dir / "a"); }), HasSubstr("too short"));
}

TEST(Folder, FramesGoInNaturalOrderPastStrays) {
  const TempDir dir;
  const std::vector<std::string> names{"a9.pgm",    "f_1.pgm",  "F_2.PGM",
                                       "f_003.pgm", "f_10.Pgm", "f_99999999999999999999999.pgm",
                                       "G.pgm"};
  Values expected;
  for (const std::string& name : names) {
    write_pixel(dir / name, static_cast<char>(expected.size()));
    expected.push_back(expected.size());
  }
  for (const char* stray : {"notes.txt", "._f_1.pgm", "Thumbs.db", "preview.png"})
    write_file(dir / stray, "stray");
  create_directory(dir / "old.pgm");
  const Clip clip = read_clip(dir.path());
  EXPECT_EQ(clip.error, "");
  EXPECT_EQ(clip.values, expected);
  EXPECT_EQ(clip.info.frames, 7);
  EXPECT_EQ(clip.stamps.back().number, 6);
  EXPECT_FALSE(clip.info.fps);
}

TEST(Folder, NoFrameIsPassedOver) {
  const TempDir dir;
  EXPECT_THAT(read_clip(dir.path()).error, HasSubstr("no images"));
  for (int i = 0; i < 9; ++i) write_pixel(dir / fmt::format("f{}.pgm", i), 1);
  write_file(dir / "f5.pgm", "P5 2 1 255\nab");
  EXPECT_THAT(read_clip(dir.path()).error, HasSubstr("f5.pgm is 2x1"));
  write_file(dir / "f4.pgm", "rubbish");
  EXPECT_THAT(read_clip(dir.path()).error, HasSubstr("f4.pgm is not the image"));
  write_file(dir / "f3.pgm", "");
  EXPECT_THAT(read_clip(dir.path()).error, HasSubstr("f3.pgm is empty"));
  write_pixel(dir / "f9.png", 1);
  EXPECT_THAT(read_clip(dir.path()).error, HasSubstr("mixes 9 PGM and 1 PNG"));
}

TEST(Folder, ALongSeriesComesInOrderThroughAStackAndUpToAFault) {
  const TempDir dir;
  Values expected = random_values(2000, 8, 1);
  for (int i = 0; i < 2000; ++i)
    write_pixel(dir / fmt::format("{}.tif", i), static_cast<char>(expected[i]));
  remove(dir / "700.tif");
  TiffWriter stack(dir / "700.tif", {1, 1});
  stack.append(std::as_bytes(std::span("abc", 3)));
  stack.finish();
  write_file(dir / "1900.tif", "P5 1 1 255\n");
  expected.resize(1900);
  expected[700] = 'c';
  expected.insert(expected.begin() + 700, {'a', 'b'});
  const Clip clip = read_clip(dir.path());
  EXPECT_EQ(clip.values, expected);
  EXPECT_THAT(clip.error, HasSubstr("1900.tif is truncated"));
}

TEST(Folder, StacksAreJoined) {
  const auto stack = public_data("fpm/blood_green/stack.tif");
  if (!stack) GTEST_SKIP() << "no public data";
  const TempDir dir;
  for (const char* name : {"1.tif", "2.tif"}) create_symlink(absolute(*stack), dir / name);
  const Clip clip = read_clip(dir.path());
  EXPECT_EQ(clip.info.frames, 450);
  EXPECT_EQ(clip.stamps.size(), 450U);
}

TEST(OpenReader, NamesTheFileTheCauseAndWhatItReads) {
  const TempDir dir;
  write_file(dir / "empty.avi", "");
  mkfifo((dir / "pipe").c_str(), 0600);
  std::string prose;
  for (int i = 0; i < 500; ++i) prose += "Just some words in a file.\n";
  write_file(dir / "notes.txt", prose);
  write_file(dir / "noise.mp4", bytes_from(random_values(100'000, 8, 1), 8));
  for (const char* sound : {"tone.wav", "tone.mkv"})
    ffmpeg({"-f", "lavfi", "-i", "sine=d=0.1", dir / sound});
  for (const auto& [name, cause] : {std::pair{"absent.tif", "No such file"},
                                    {"empty.avi", "is empty"},
                                    {"pipe", "not a regular file"},
                                    {"notes.txt", "neither an image nor a video"},
                                    {"noise.mp4", "unknown format"},
                                    {"tone.wav", "neither an image nor a video"},
                                    {"tone.mkv", "neither an image nor a video"}})
    EXPECT_THAT(read_clip(dir / name).error,
                AllOf(HasSubstr(name), HasSubstr(cause), HasSubstr("camtrig reads .cine")));
}

TEST(PngWriter, FfmpegReadsWhatWasWritten) {
  const TempDir dir;
  const std::string bytes = bytes_from(random_values(6 * 5, 8, 1), 8);
  const std::byte* pixels = std::as_bytes(std::span(bytes)).data();
  write_png(dir / "gray.png", make_layout(6, 5, 8), pixels);
  write_png(dir / "gray16le.png", make_layout(3, 5, 16), pixels);
  write_png_rows(dir / "rgb24.png", 2, 5, 8, 3, [&](int y) { return pixels + 6 * y; });
  for (const std::string format : {"gray", "gray16le", "rgb24"})
    EXPECT_EQ(decoded_by_ffmpeg(dir / (format + ".png"), format), bytes) << format;
}

TEST(Folder, AnUnnumberedImageBesideASeriesIsNoFrame) {
  const TempDir dir;
  for (char i = 2; i <= 9; ++i) write_pixel(dir / fmt::format("run ({}).pgm", +i), i);
  write_pixel(dir / "dark.pgm", 0);
  EXPECT_EQ(read_clip(dir.path()).values, (Values{2, 3, 4, 5, 6, 7, 8, 9}));
  EXPECT_THAT(read_clip(dir.path()).info.format, HasSubstr("without dark.pgm"));
  rename(dir / "dark.pgm", dir / "run.pgm");
  EXPECT_EQ(read_clip(dir.path()).values, (Values{0, 2, 3, 4, 5, 6, 7, 8, 9}));
}

}  // namespace
}  // namespace camtrig::test
