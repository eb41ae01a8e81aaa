// camtrig's readers hold a whole frame, of at most 32,768 pixels a side. These go row by row.

#include <fcntl.h>
#include <png.h>

#include <bit>
#include <sstream>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/signature.hpp"
#include "formats/tiff_file.hpp"
#include "processing/defectogram/input.hpp"

namespace camtrig::defectogram {
namespace {

bool is_a_frame(std::int64_t rows, std::int64_t columns) {
  return rows <= max_frame_side && columns <= max_frame_side && rows * columns <= max_frame_pixels;
}

Error not_plain(const stage::Path& path) {
  return Error(
      "{} is so large that it must be one plain grey image: 8 or 16 bits, top row first, "
      "neither interlaced nor tiled",
      path.native());
}

/// `read_row(y, bytes)` is called from the top down. `squeeze` is the most that the format
/// compresses.
Input from_rows(const stage::Run& run, std::int64_t rows, std::int64_t columns, int bits,
                int squeeze, auto read_row) {
  const ScanShape shape = checked_shape(run.input(), rows, columns, bits > 8 ? 2 : 1);
  expect_room_for(run.input(), rows * shape.row_bytes() / squeeze);
  Scan scan(run.scratch(), shape);
  std::vector<std::byte> row(shape.row_bytes());
  for (int y = 0; y < rows; ++y) {
    run.stop_if_cancelled();
    read_row(y, std::span(row));
    scan.write(0, y, row);
  }
  return {std::move(scan), (1 << bits) - 1};
}

void read_stored(const File& file, std::uint64_t offset, bool swapped, std::span<std::byte> row) {
  if (file.read_at(offset, row) < row.size())
    throw damaged(file.path(), "it ends before its last row");
  for (std::size_t i = 0; swapped && i < row.size(); i += 2) std::swap(row[i], row[i + 1]);
}

std::optional<Input> read_pgm(const stage::Run& run) {
  File file(run.input(), O_RDONLY);
  std::istringstream header(read_text(file, 0, 4096));
  const bool is_grey = header.ignore().get() == '5';
  std::array<std::uint32_t, 3> numbers{};
  for (std::uint32_t& number : numbers) {
    while ((header >> std::ws).peek() == '#') header.ignore(4096, '\n');
    header >> number;
  }
  const auto [columns, rows, most] = numbers;
  if (!header || is_a_frame(rows, columns)) return std::nullopt;
  if (!is_grey || most > 65535) throw not_plain(run.input());
  const std::uint64_t start = header.ignore().tellg();
  if (most <= 255) {
    const ScanShape shape = checked_shape(run.input(), rows, columns, 1);
    expect_room_for(run.input(), start + rows * shape.row_bytes());
    return Input{Scan(std::move(file), start, shape), 255};
  }
  return from_rows(run, rows, columns, std::bit_width(most), 1,
                   [&](int y, std::span<std::byte> row) {
                     read_stored(file, start + y * row.size(), true, row);
                   });
}

std::optional<Input> read_tiff(const stage::Run& run) {
  TiffFile tiff(run.input());
  const auto rows = tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  const auto columns = tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  if (is_a_frame(rows, columns)) return std::nullopt;
  const auto tag = [&](int name, std::uint16_t usual) { return tiff.tag(name, usual) == usual; };
  const int bits = tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  if ((bits != 8 && bits != 16) || TIFFIsTiled(tiff.get()) || !TIFFLastDirectory(tiff.get()) ||
      !tag(TIFFTAG_SAMPLESPERPIXEL, 1) || !tag(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) ||
      !tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) ||
      !tag(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT))
    throw not_plain(run.input());
  if (!tag(TIFFTAG_COMPRESSION, COMPRESSION_NONE))
    return from_rows(run, rows, columns, bits, 50'000, [&](int y, std::span<std::byte> row) {
      tiff.check(TIFFReadScanline(tiff.get(), row.data(), y, 0) == 1, "its image");
    });
  // libtiff would load a whole strip, which is often the whole image.
  const File file(run.input(), O_RDONLY);
  const auto strip_rows = tiff.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP);
  return from_rows(run, rows, columns, bits, 1, [&](int y, std::span<std::byte> row) {
    const std::uint64_t strip = TIFFGetStrileOffset(tiff.get(), y / strip_rows);
    tiff.check(strip != 0, "its image");
    read_stored(file, strip + y % strip_rows * row.size(),
                bits == 16 && TIFFIsByteSwapped(tiff.get()), row);
  });
}

class PngDecoder {
 public:
  explicit PngDecoder(const stage::Path& path) : file_(path, O_RDONLY) {
    png_set_user_limits(state, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_read_fn(state, this, [](png_structp png, png_bytep into, std::size_t count) {
      auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
      read_stored(self.file_, self.offset_, false, std::as_writable_bytes(std::span(into, count)));
      self.offset_ += count;
    });
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&state, &info, nullptr); }

  png_structp state = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](auto, auto) {});
  png_infop info = png_create_info_struct(state);

 private:
  [[noreturn]] static void fail(png_structp png, png_const_charp message) {
    throw damaged(static_cast<PngDecoder*>(png_get_error_ptr(png))->file_.path(), message);
  }

  File file_;
  std::uint64_t offset_ = 0;
};

std::optional<Input> read_png(const stage::Run& run) {
  const PngDecoder png(run.input());
  png_read_info(png.state, png.info);
  const auto rows = png_get_image_height(png.state, png.info);
  const auto columns = png_get_image_width(png.state, png.info);
  if (is_a_frame(rows, columns)) return std::nullopt;
  const int bits = png_get_bit_depth(png.state, png.info);
  if (bits < 8 || png_get_color_type(png.state, png.info) != PNG_COLOR_TYPE_GRAY ||
      png_get_interlace_type(png.state, png.info) != PNG_INTERLACE_NONE)
    throw not_plain(run.input());
  png_set_swap(png.state);
  Input input = from_rows(run, rows, columns, bits, 1100, [&](int /*y*/, std::span<std::byte> row) {
    png_read_row(png.state, reinterpret_cast<png_bytep>(row.data()), nullptr);
  });
  png_read_end(png.state, nullptr);
  return input;
}

}  // namespace

std::optional<Input> read_long_image(const stage::Run& run) {
  const Opener kind = opener_for(run.input());
  if (kind == open_png) return read_png(run);
  if (kind == open_pnm) return read_pgm(run);
  if (kind == open_tiff) return read_tiff(run);
  return std::nullopt;
}

}  // namespace camtrig::defectogram
