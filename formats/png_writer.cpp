#include "formats/png_writer.hpp"

#include <fcntl.h>
#include <png.h>
#include <zlib.h>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

/// Joins the pieces that libpng hands over, three for each chunk, into few writes.
struct Sink {
  File file;
  std::uint64_t written = 0;
  std::string waiting;

  static void take(png_structp state, png_bytep more, std::size_t count) {
    Sink& sink = *static_cast<Sink*>(png_get_io_ptr(state));
    sink.waiting.append(reinterpret_cast<const char*>(more), count);
    if (sink.waiting.size() >= 1 << 16) sink.flush();
  }

  void flush() {
    write_text(file, written, waiting);
    written += waiting.size();
    waiting.clear();
  }
};

struct Encoder {
  png_structp state = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(state);
  ~Encoder() { png_destroy_write_struct(&state, &info); }

  [[noreturn]] static void fail(png_structp /*state*/, png_const_charp message) {
    throw Error("cannot make a PNG image: {}", message);
  }
};

}  // namespace

void write_png_rows(const std::filesystem::path& path, int width, int height, int sample_bits,
                    int channels, const std::function<const std::byte*(int y)>& row) {
  Sink sink{File(path, O_WRONLY | O_CREAT | O_EXCL)};
  const Encoder png;
  if (png.info == nullptr) throw std::bad_alloc();
  png_set_write_fn(png.state, &sink, Sink::take, [](png_structp) {});
  png_set_compression_buffer_size(png.state, 1 << 16);
  png_set_user_limits(png.state, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  // Sensor noise leaves no repeats to search for, so the fastest settings are about as small.
  png_set_filter(png.state, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_strategy(png.state, Z_RLE);
  png_set_IHDR(png.state, png.info, width, height, sample_bits,
               channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  png_write_info(png.state, png.info);
  png_set_swap(png.state);
  for (int y = 0; y < height; ++y)
    png_write_row(png.state, reinterpret_cast<png_const_bytep>(row(y)));
  png_write_end(png.state, nullptr);
  sink.flush();
}

void write_png(const std::filesystem::path& path, const FrameLayout& layout,
               const std::byte* pixels) {
  write_png_rows(path, layout.width, layout.height, layout.bits > 8 ? 16 : 8, 1,
                 [&](int y) { return pixels + y * layout.stride; });
}

}  // namespace camtrig
