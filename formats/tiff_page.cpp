#include "formats/tiff_page.hpp"

#include <algorithm>
#include <cstring>

#include "formats/clip_errors.hpp"
#include "formats/header_values.hpp"
#include "formats/samples.hpp"

namespace camtrig {
namespace {

/// libtiff's JPEG codec can turn YCbCr into RGB.
int photometric_of(const TiffFile& file) {
  const int photometric = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (photometric != PHOTOMETRIC_YCBCR ||
      file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
    return photometric;
  TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  return PHOTOMETRIC_RGB;
}

void transpose(std::byte* pixels, const FrameLayout& from) {
  const std::vector<std::byte> source(pixels, pixels + from.bytes());
  const std::size_t size = packed_bytes(from.packing, 1);
  for (int x = 0; x < from.width; ++x)
    for (int y = 0; y < from.height; ++y)
      pixels = std::copy_n(&source[y * from.stride + x * size], size, pixels);
}

}  // namespace

TiffPage::TiffPage(TiffFile& file)
    : file_(file),
      bits_(file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      channels_(file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      photometric_(photometric_of(file)),
      orientation_(file.tag<std::uint16_t>(TIFFTAG_ORIENTATION)),
      is_tiled_(TIFFIsTiled(file.get())),
      is_planar_(file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
  expect_readable();
  const int depth = photometric_ == PHOTOMETRIC_PALETTE ? 8 : std::max(bits_, 8);
  stored_ = layout_in(file.path(), file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                      file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH), depth);
  layout_ = orientation_ < ORIENTATION_LEFTTOP ? stored_
                                               : make_layout(stored_.height, stored_.width, depth);
}

void TiffPage::read(std::byte* pixels, std::string_view name) {
  find_levels();
  if (!is_tiled_ && channels_ == 1 && (bits_ == 8 || bits_ == 16) && levels_.empty())
    read_plain_strips(pixels, name);
  else
    read_chunks(pixels, name);

  if (orientation_ >= ORIENTATION_LEFTTOP) transpose(pixels, stored_);
  if (is_one_of(orientation_, {ORIENTATION_TOPRIGHT, ORIENTATION_BOTRIGHT, ORIENTATION_RIGHTTOP,
                               ORIENTATION_RIGHTBOT}))
    mirror_rows(pixels, layout_);
  if (is_one_of(orientation_, {ORIENTATION_BOTRIGHT, ORIENTATION_BOTLEFT, ORIENTATION_RIGHTBOT,
                               ORIENTATION_LEFTBOT}))
    flip_rows(pixels, layout_);
}

void TiffPage::expect_readable() const {
  const auto refuse = [&](std::string_view what) {
    throw Error("{} holds {}. Save it as grey or RGB with 8 to 16 unsigned bits a sample",
                file_.path().native(), what);
  };
  const int format = file_.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  if (format == SAMPLEFORMAT_IEEEFP) refuse("floating-point samples");
  if (bits_ < 1 || bits_ > 16) refuse(fmt::format("{}-bit samples", bits_));
  if (!is_one_of(format, {SAMPLEFORMAT_UINT, SAMPLEFORMAT_VOID})) refuse("signed samples");
  if (!is_one_of(photometric_, {PHOTOMETRIC_MINISWHITE, PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_RGB,
                                PHOTOMETRIC_PALETTE}))
    refuse(fmt::format("colours of photometric type {}", photometric_));
  // One more channel is alpha. More than that would be pictures that we pass over.
  const int colours = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
  if (channels_ < colours || channels_ > colours + 1)
    refuse(fmt::format("{} samples a pixel", channels_));
  const auto compression = file_.tag<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (!TIFFIsCODECConfigured(compression))
    throw Error("{} uses TIFF compression {}, which libtiff lacks. Use none, LZW or Deflate",
                file_.path().native(), compression);
}

void TiffPage::find_levels() {
  const bool is_inverted = photometric_ == PHOTOMETRIC_MINISWHITE;
  const std::uint32_t most = (1U << bits_) - 1;
  if (photometric_ == PHOTOMETRIC_PALETTE) {
    std::uint16_t* red = nullptr;
    std::uint16_t* green = nullptr;
    std::uint16_t* blue = nullptr;
    file_.check(TIFFGetField(file_.get(), TIFFTAG_COLORMAP, &red, &green, &blue), "its palette");
    levels_.resize(most + 1);
    // Some programs write 8-bit colours where 16 bits belong.
    int spare_bits = 0;
    for (std::uint32_t i = 0; i <= most; ++i)
      if ((red[i] | green[i] | blue[i]) > UINT8_MAX) spare_bits = 8;
    for (std::uint32_t i = 0; i <= most; ++i)
      levels_[i] = luma(red[i] >> spare_bits, green[i] >> spare_bits, blue[i] >> spare_bits);
  } else if (is_inverted || bits_ < 8) {
    levels_.resize(most + 1);
    for (std::uint32_t i = 0; i <= most; ++i)
      levels_[i] = (is_inverted ? most - i : i) * stored_.full_scale() / most;
  }
}

void TiffPage::read_plain_strips(std::byte* pixels, std::string_view name) {
  // libtiff would make a system call for each strip, and many programs write strips of 8 kB.
  if (const auto start = file_.plain_pixels_at()) {
    file_.read_at(*start, {pixels, stored_.bytes()}, name);
    if (bits_ == 16 && TIFFIsByteSwapped(file_.get()))
      unpack_high_first(pixels, bits_, pixel_count(stored_), pixels);
    return;
  }
  const std::int64_t rows = file_.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
  std::uint32_t strip = 0;
  for (std::int64_t top = 0; top < stored_.height; top += rows) {
    const auto bytes = static_cast<tmsize_t>(std::min(rows, stored_.height - top) * stored_.stride);
    file_.check(
        TIFFReadEncodedStrip(file_.get(), strip++, pixels + top * stored_.stride, bytes) == bytes,
        name);
  }
}

/// A chunk is a tile, or a strip, which is a tile as wide as the page.
void TiffPage::read_chunks(std::byte* pixels, std::string_view name) {
  TIFF* tiff = file_.get();
  const std::uint32_t strip_rows =
      std::min<std::uint32_t>(file_.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), stored_.height);
  const FrameLayout chunk =
      is_tiled_ ? layout_in(file_.path(), file_.tag<std::uint32_t>(TIFFTAG_TILEWIDTH),
                            file_.tag<std::uint32_t>(TIFFTAG_TILELENGTH), 8)
                : layout_in(file_.path(), stored_.width, strip_rows, 8);
  constexpr std::size_t any_sane_tile = 4096 * 4096;
  file_.check(pixel_count(chunk) <= std::max(any_sane_tile, 4 * pixel_count(stored_)), name);
  const int planes = is_planar_ && photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
  const tmsize_t row_bytes = (chunk.width * (is_planar_ ? 1 : channels_) * bits_ + 7) / 8;
  const tmsize_t plane_bytes = row_bytes * chunk.height;
  const auto decoded = uninitialised_bytes(planes * plane_bytes);

  for (int top = 0; top < stored_.height; top += chunk.height) {
    const int rows = std::min(chunk.height, stored_.height - top);
    for (int left = 0; left < stored_.width; left += chunk.width) {
      for (int plane = 0; plane < planes; ++plane) {
        std::byte* into = &decoded[plane * plane_bytes];
        const tmsize_t got =
            is_tiled_
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), into,
                                      plane_bytes)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), into, plane_bytes);
        file_.check(got >= rows * row_bytes, name);
      }
      for (int y = 0; y < rows; ++y)
        convert_row(&decoded[y * row_bytes], plane_bytes,
                    std::min(chunk.width, stored_.width - left),
                    pixels + (top + y) * stored_.stride + packed_bytes(stored_.packing, left));
    }
  }
}

void TiffPage::convert_row(const std::byte* row, std::size_t plane_bytes, int count,
                           std::byte* grey) {
  const bool is_rgb = photometric_ == PHOTOMETRIC_RGB;
  const std::size_t planes = is_planar_ && is_rgb ? 3 : 1;
  const std::size_t pixel_step = is_planar_ ? 1 : channels_;
  const std::size_t colour_step = is_planar_ ? count : 1;
  const std::size_t in_plane = count * pixel_step;
  samples_.resize(planes * in_plane);
  for (std::size_t plane = 0; plane < planes; ++plane, row += plane_bytes) {
    std::uint16_t* into = &samples_[plane * in_plane];
    if (bits_ == 16)  // libtiff has put these in our byte order.
      std::memcpy(into, row, 2 * in_plane);
    else if (bits_ == 8)
      std::copy_n(reinterpret_cast<const std::uint8_t*>(row), in_plane, into);
    else
      unpack_high_first(row, bits_, in_plane, reinterpret_cast<std::byte*>(into));
  }

  if (pixel_step > 1 || is_rgb) {
    for (int x = 0; x < count; ++x) {
      const std::uint16_t* pixel = &samples_[x * pixel_step];
      samples_[x] = is_rgb ? luma(pixel[0], pixel[colour_step], pixel[2 * colour_step]) : pixel[0];
    }
  }
  if (!levels_.empty())
    for (int x = 0; x < count; ++x) samples_[x] = levels_[samples_[x]];
  if (stored_.packing == Packing::word)
    std::memcpy(grey, samples_.data(), count * sizeof samples_[0]);
  else
    std::copy_n(samples_.data(), count, reinterpret_cast<std::uint8_t*>(grey));
}

}  // namespace camtrig
