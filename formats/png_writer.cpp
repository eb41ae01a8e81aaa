#include "formats/png_writer.hpp"

#include <fcntl.h>
#include <png.h>
#include <zlib.h>

#include <string>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

struct Picture {
  int width;
  int height;
  int sample_bits;
  int colours;
  std::size_t stride;
  const std::byte* pixels;
};

struct Encoder {
  png_structp state = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(state);
  ~Encoder() { png_destroy_write_struct(&state, &info); }

  [[noreturn]] static void fail(png_structp /*state*/, png_const_charp message) {
    throw Error("cannot make a PNG image: {}", message);
  }
};

void save(const std::filesystem::path& path, const Picture& picture) {
  const Encoder png;
  if (png.info == nullptr) throw std::bad_alloc();
  std::string bytes;
  const auto collect = [](png_structp state, png_bytep more, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(state))->append(reinterpret_cast<char*>(more), count);
  };
  png_set_write_fn(png.state, &bytes, collect, [](png_structp) {});
  png_set_user_limits(png.state, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  // Sensor noise leaves no repeats to search for, so the fastest settings are about as small.
  png_set_filter(png.state, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_strategy(png.state, Z_RLE);
  png_set_IHDR(png.state, png.info, picture.width, picture.height, picture.sample_bits,
               picture.colours, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
               PNG_FILTER_TYPE_BASE);
  png_write_info(png.state, png.info);
  png_set_swap(png.state);
  for (int y = 0; y < picture.height; ++y)
    png_write_row(png.state,
                  reinterpret_cast<png_const_bytep>(picture.pixels + y * picture.stride));
  png_write_end(png.state, nullptr);
  write_text(File(path, O_WRONLY | O_CREAT | O_EXCL), 0, bytes);
}

}  // namespace

void write_png(const std::filesystem::path& path, const FrameLayout& layout,
               const std::byte* pixels) {
  save(path, {layout.width, layout.height, layout.bits > 8 ? 16 : 8, PNG_COLOR_TYPE_GRAY,
              layout.stride, pixels});
}

void write_rgb_png(const std::filesystem::path& path, int width, int height, const std::byte* rgb) {
  save(path, {width, height, 8, PNG_COLOR_TYPE_RGB, std::size_t{3} * width, rgb});
}

}  // namespace camtrig
