#include "formats/tiff_writer.hpp"

#include <tiffio.h>

#include <memory>

#include "tests/formats/clips.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

auto open_with_libtiff(const std::filesystem::path& path) {
  return std::unique_ptr<TIFF, void (*)(TIFF*)>(TIFFOpen(path.c_str(), "rc"), TIFFClose);
}

template <class T>
T tag_of(TIFF* tiff, int name) {
  T value{};
  TIFFGetField(tiff, name, &value);
  return value;
}

TEST(TiffWriter, FloatsAndPixelSizeComeBackInPlainAndBigFiles) {
  const TempDir dir;
  const std::vector<float> values{0.F, -1.5F, 3e-20F, 4.F, 5e20F, 6.F};
  write_float_tiff(dir / "plain.tif", values, 3, 0.1625);
  TiffWriter big(dir / "big.tif", {3, 2, 32, 0.1625}, 100);
  big.append(std::as_bytes(std::span(values)));
  big.finish();

  for (const bool is_big : {false, true}) {
    const auto tiff = open_with_libtiff(dir / (is_big ? "big.tif" : "plain.tif"));
    ASSERT_TRUE(tiff);
    EXPECT_EQ(TIFFIsBigTIFF(tiff.get()), is_big);
    EXPECT_EQ(tag_of<std::uint32_t>(tiff.get(), TIFFTAG_IMAGEWIDTH), 3U);
    EXPECT_EQ(tag_of<std::uint16_t>(tiff.get(), TIFFTAG_SAMPLEFORMAT), SAMPLEFORMAT_IEEEFP);
    EXPECT_EQ(tag_of<std::uint16_t>(tiff.get(), TIFFTAG_RESOLUTIONUNIT), RESUNIT_CENTIMETER);
    EXPECT_FLOAT_EQ(1e4 / tag_of<float>(tiff.get(), TIFFTAG_YRESOLUTION), 0.1625);
    std::vector<float> found(values.size());
    EXPECT_EQ(TIFFReadEncodedStrip(tiff.get(), 0, found.data(), -1), 24);
    EXPECT_EQ(found, values);
  }
}

TEST(TiffWriter, AStackStaysWithinItsLimitWithItsPixelsInOnePiece) {
  expect_property([] {
    const TempDir dir;
    const TiffShape shape{pick(1, 9), pick(1, 9), 8 * pick(1, 2)};
    const auto limit = pick<std::uint64_t>(1500, 4000);
    TiffWriter writer(dir / "a.tif", shape, limit);
    std::string pixels;
    while (writer.has_room()) {
      const std::string page =
          bytes_from(random_values(shape.width * shape.height, shape.sample_bits, writer.pages()),
                     shape.sample_bits);
      writer.append(std::as_bytes(std::span(page)));
      pixels += page;
    }
    writer.finish("a description");
    RC_ASSERT(file_size(dir / "a.tif") <= limit);
    RC_ASSERT(read_file(dir / "a.tif").find(pixels) != std::string::npos);
    const auto tiff = open_with_libtiff(dir / "a.tif");
    RC_ASSERT(std::string(tag_of<char*>(tiff.get(), TIFFTAG_IMAGEDESCRIPTION)) == "a description");
    RC_ASSERT(read_clip(dir / "a.tif").values == values_of(pixels, shape.sample_bits));
  });
}

}  // namespace
}  // namespace camtrig::test
