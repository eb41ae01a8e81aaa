#include <tiffio.h>

#include <cmath>

#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using testing::HasSubstr;
using Tiff = std::unique_ptr<TIFF, void (*)(TIFF*)>;

Tiff create(const std::filesystem::path& path, const char* mode = "w") {
  return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

struct Page {
  int width = 6;
  int height = 4;
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  int channels = 1;
  bool planar = false;
  bool tiled = false;
  int strip_rows = 3;
  int compression = COMPRESSION_NONE;
  int orientation = ORIENTATION_TOPLEFT;
  int kind = 0;
  int sample_format = SAMPLEFORMAT_UINT;

  /// Writes random samples and returns them, interleaved.
  Values add_to(const Tiff& file, unsigned seed = 1) const {
    TIFF* tiff = file.get();
    set_tags(tiff);
    Values samples = random_values(width * height * channels, std::min(bits, 16), seed);
    const int chunk_width = tiled ? 16 : width;
    const int chunk_height = tiled ? 16 : strip_rows;
    std::uint32_t index = 0;
    for (int plane = 0; plane < (planar ? channels : 1); ++plane)
      for (int top = 0; top < height; top += chunk_height)
        for (int left = 0; left < width; left += chunk_width) {
          std::string chunk;
          for (int y = top; y < top + chunk_height && (tiled || y < height); ++y)
            chunk += row(samples, plane, left, left + chunk_width, y);
          (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, chunk.data(),
                                                                 std::ssize(chunk));
        }
    TIFFWriteDirectory(tiff);
    return samples;
  }

  void set_tags(TIFF* tiff) const {
    const std::vector<std::pair<std::uint32_t, int>> tags{
        {TIFFTAG_IMAGEWIDTH, width},
        {TIFFTAG_IMAGELENGTH, height},
        {TIFFTAG_BITSPERSAMPLE, bits},
        {TIFFTAG_PHOTOMETRIC, photometric},
        {TIFFTAG_SAMPLESPERPIXEL, channels},
        {TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_COMPRESSION, compression},
        {TIFFTAG_ORIENTATION, orientation},
        {TIFFTAG_SUBFILETYPE, kind},
        {TIFFTAG_SAMPLEFORMAT, sample_format}};
    for (const auto& [tag, value] : tags) TIFFSetField(tiff, tag, value);
    if (tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tiled ? 16 : strip_rows);
  }

  std::string row(const Values& samples, int plane, int left, int right, int y) const {
    Values values;
    for (int x = left; x < right; ++x)
      for (int channel = plane; channel < (planar ? plane + 1 : channels); ++channel)
        values.push_back(x < width && y < height ? samples[(y * width + x) * channels + channel]
                                                 : 0);
    return bits >= 16 ? bytes_from(values, 16) : pack_high_first(values, bits);
  }

  double grey(const std::uint16_t* pixel) const {
    if (photometric == PHOTOMETRIC_RGB)
      return 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    return photometric == PHOTOMETRIC_MINISWHITE ? (1 << bits) - 1 - pixel[0] : pixel[0];
  }
};

Page pick_page() {
  const int photometric = pick(PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_RGB);
  return {.width = pick(1, 40),
          .height = pick(1, 40),
          .bits = *rc::gen::element(8, 8, 10, 12, 14, 15, 16, 16),
          .photometric = photometric,
          .channels = (photometric == PHOTOMETRIC_RGB ? 3 : 1) + pick(0, 3) / 3,
          .planar = pick(0, 1) == 1,
          .tiled = pick(0, 2) == 0,
          .strip_rows = pick(1, 50),
          .compression = *rc::gen::element(COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                                           COMPRESSION_ADOBE_DEFLATE)};
}

/// One directory and then all the frames, big-endian, as ImageJ writes a large stack.
std::string imagej_stack(const std::string& notes, const Values& values) {
  const std::string description = "ImageJ=1.54f\n" + notes + '\0';
  const auto size = static_cast<std::uint16_t>(description.size());
  constexpr std::uint16_t text_at = 8 + 2 + 7 * 12 + 4;
  const auto pixels_at = static_cast<std::uint16_t>(text_at + size);
  const Values words{0x4d4d,  42,  0, 8, 7,  256, 4,         0,   1, 0, 5, 257, 4,   0, 1, 0,    2,
                     258,     3,   0, 1, 16, 0,   262,       3,   0, 1, 1, 0,   270, 2, 0, size, 0,
                     text_at, 273, 4, 0, 1,  0,   pixels_at, 279, 4, 0, 1, 0,   20,  0, 0};
  return pack_high_first(words, 16) + description + pack_high_first(values, 16);
}

TEST(Tiff, AnyStorageGivesTheSameGrey) {
  const TempDir dir;
  expect_property([&] {
    const Page page = pick_page();
    const int pages = pick(1, 3);
    Values samples;
    {
      const Tiff file = create(dir / "a", *rc::gen::element<const char*>("wl", "wb", "w8l", "w8b"));
      for (int i = 0; i < pages; ++i)
        std::ranges::copy(page.add_to(file, i), std::back_inserter(samples));
    }
    const Clip clip = read_clip(dir / "a");
    RC_ASSERT(clip.error.empty());
    RC_ASSERT(clip.info.frames == pages);
    RC_ASSERT(clip.info.layout == make_layout(page.width, page.height, page.bits));
    RC_ASSERT(clip.values.size() * page.channels == samples.size());
    for (std::size_t i = 0; i < clip.values.size(); ++i)
      RC_ASSERT(std::abs(clip.values[i] - page.grey(&samples[i * page.channels])) < 1);
  });
}

TEST(Tiff, EveryOrientationComesUpright) {
  // Where each of the stored pixels 0 1 2 / 3 4 5 belongs, by the TIFF 6.0 definitions.
  const std::vector<std::string> upright{"012345", "210543", "543210", "345012",
                                         "031425", "304152", "524130", "251403"};
  const TempDir dir;
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Values stored =
        Page{.width = 3, .height = 2, .bits = 16, .orientation = orientation}.add_to(
            create(dir / "a"));
    Values expected;
    for (const char digit : upright[orientation - 1]) expected.push_back(stored[digit - '0']);
    const Clip clip = read_clip(dir / "a");
    EXPECT_EQ(clip.values, expected) << orientation;
    EXPECT_EQ(clip.info.layout.width, orientation <= 4 ? 3 : 2);
  }
}

TEST(Tiff, PreviewsAreSkippedAndOtherSizesRefused) {
  const TempDir dir;
  const Tiff file = create(dir / "a");
  for (int i = 0; i < 2; ++i) {
    Page{.width = 2, .kind = FILETYPE_REDUCEDIMAGE}.add_to(file);
    Page{}.add_to(file);
  }
  EXPECT_EQ(read_clip(dir / "a").info.frames, 2);
  Page{.width = 7}.add_to(file);
  const Clip clip = read_clip(dir / "a");
  EXPECT_EQ(clip.stamps.size(), 2U);
  EXPECT_THAT(clip.error, HasSubstr("frame 2 is 7x4"));
}

TEST(Tiff, ALongCompressedStackComesInOrderUpToAFault) {
  const TempDir dir;
  Values expected;
  const Tiff file = create(dir / "a");
  for (int i = 0; i < 1500; ++i) {
    if (i % 97 == 0)
      Page{.compression = COMPRESSION_LZW, .kind = FILETYPE_REDUCEDIMAGE}.add_to(file);
    std::ranges::copy(Page{.compression = COMPRESSION_LZW}.add_to(file, i),
                      std::back_inserter(expected));
  }
  Page{.width = 7, .compression = COMPRESSION_LZW}.add_to(file);
  const Clip clip = read_clip(dir / "a");
  EXPECT_EQ(clip.values, expected);
  EXPECT_THAT(clip.error, HasSubstr("frame 1500 is 7x4"));
}

TEST(Tiff, AJpegStripThatEndsEarlyIsDamage) {
  const TempDir dir;
  Page{.width = 64, .height = 64, .strip_rows = 64, .compression = COMPRESSION_JPEG}.add_to(
      create(dir / "a"));
  EXPECT_EQ(read_clip(dir / "a").error, "");
  EXPECT_THAT(read_bytes(read_file(dir / "a").replace(500, 2, "\xff\xd9")).error,
              HasSubstr("frame 0 cannot be read"));
}

TEST(Tiff, APaletteMayHoldBytesOrWords) {
  for (const int scale : {1, 257}) {
    const TempDir dir;
    const Tiff file = create(dir / "a");
    const Page page{.photometric = PHOTOMETRIC_PALETTE};
    Values colours(256);
    for (int i = 0; i < 256; ++i) colours[i] = i * scale;
    page.set_tags(file.get());
    TIFFSetField(file.get(), TIFFTAG_COLORMAP, colours.data(), colours.data(), colours.data());
    const Values samples = page.add_to(file);
    EXPECT_EQ(read_clip(dir / "a").values, samples);
  }
}

TEST(Tiff, RefusesOtherSamples) {
  const TempDir dir;
  const auto error_for = [&](const Page& page) {
    page.add_to(create(dir / "a"));
    return read_clip(dir / "a").error;
  };
  EXPECT_THAT(error_for({.bits = 32, .sample_format = SAMPLEFORMAT_IEEEFP}), HasSubstr("floating"));
  EXPECT_THAT(error_for({.bits = 32}), HasSubstr("32-bit"));
  EXPECT_THAT(error_for({.bits = 16, .sample_format = SAMPLEFORMAT_INT}), HasSubstr("signed"));
  EXPECT_THAT(error_for({.photometric = PHOTOMETRIC_SEPARATED, .channels = 4}),
              HasSubstr("photometric"));
}

TEST(Tiff, EveryTruncationIsAQuietError) {
  const TempDir dir;
  for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
    const Tiff file = create(dir / "a");
    for (int i = 0; i < 3; ++i) Page{.strip_rows = 4, .compression = compression}.add_to(file);
    testing::internal::CaptureStderr();
    for (auto size = file_size(dir / "a") - 1; size >= 4; --size) {
      resize_file(dir / "a", size);
      EXPECT_THAT(read_clip(dir / "a").error, HasSubstr("truncated")) << size;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  }
}

TEST(Tiff, AStackThatListsOnlyItsFirstFrameDoesNotPassForAnImage) {
  const TempDir dir;
  {
    const Tiff file = create(dir / "a");
    TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION,
                 R"({"shape": [9, 4, 6], "truncated": true})");
    Page{}.add_to(file);
  }
  EXPECT_THAT(error_of([&] { open_reader(dir / "a"); }), HasSubstr("truncate=True"));
}

TEST(Tiff, AnImageJStackNeedsOnlyOneDirectory) {
  const TempDir dir;
  const Values values = random_values(4 * 10, 16, 1);
  write_file(dir / "a", imagej_stack("images=4\nfinterval=0.5\ntunit=ms\nfps=7\n", values));
  const Clip clip = read_clip(dir / "a");
  EXPECT_EQ(clip.error, "");
  EXPECT_EQ(clip.values, values);
  EXPECT_EQ(clip.info.fps, 2000);

  write_file(dir / "a", imagej_stack("images=5\nfps=7\n", values));
  const Clip cut = read_clip(dir / "a");
  EXPECT_EQ(cut.values, values);
  EXPECT_EQ(cut.info.fps, 7);
  EXPECT_THAT(cut.error, HasSubstr("1 of its 5 frames is missing"));
}

TEST(Tiff, ACompressedPageCannotClaimAnySize) {
  const TempDir dir;
  Page{.strip_rows = 4, .compression = COMPRESSION_LZW}.add_to(create(dir / "a"));
  {
    const Tiff file(TIFFOpen((dir / "a").c_str(), "r+"), TIFFClose);
    for (const int tag : {TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH, TIFFTAG_ROWSPERSTRIP})
      TIFFSetField(file.get(), tag, 16'000);
    TIFFRewriteDirectory(file.get());
  }
  EXPECT_THAT(error_of([&] { open_reader(dir / "a"); }), HasSubstr("too short"));
}

TEST(Tiff, AStackIsCountedRightHoweverItsPagesLie) {
  expect_property([] {
    const TempDir dir;
    const Tiff file = create(dir / "a", std::array{"w", "wb", "w8", "wb8"}.at(pick(0, 3)));
    const int pages = pick(1, 12);
    const int odd_one = pick(0, 2 * pages);
    const bool is_preview = pick(0, 1) == 1;
    for (int page = 0; page < pages; ++page) {
      if (page == odd_one && is_preview)
        Page{.width = 2, .kind = FILETYPE_REDUCEDIMAGE}.add_to(file);
      if (page == odd_one) TIFFSetField(file.get(), TIFFTAG_SOFTWARE, "makes this page longer");
      Page{}.add_to(file);
    }
    const Clip clip = read_clip(dir / "a");
    RC_ASSERT(clip.info.frames == pages);
    RC_ASSERT(std::ssize(clip.stamps) == pages);
  });
}

TEST(Tiff, LargePagesAreReadInOrder) {
  const TempDir dir;
  const Tiff file = create(dir / "a");
  Values expected;
  for (int i = 0; i < 5; ++i) {
    const Values page = Page{.width = 400, .height = 400, .bits = 16}.add_to(file);
    expected.insert(expected.end(), page.begin(), page.end());
  }
  EXPECT_TRUE(read_clip(dir / "a").values == expected);
}

}  // namespace
}  // namespace camtrig::test
