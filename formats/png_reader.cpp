#include <png.h>

#include "formats/clip_errors.hpp"
#include "formats/image_reader.hpp"
#include "formats/plain_png.hpp"
#include "formats/readers.hpp"
#include "formats/samples.hpp"

namespace camtrig {
namespace {

class PngReader : public ImageReader {
 public:
  explicit PngReader(const std::filesystem::path& path) : ImageReader(path, "PNG image") {
    png_.state = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore);
    png_.info = png_create_info_struct(png_.state);
    if (png_.info == nullptr) throw std::bad_alloc();
    png_init_io(png_.state, stream_.get());
    png_read_info(png_.state, png_.info);
    set_layout(layout_in(path, png_get_image_width(png_.state, png_.info),
                         png_get_image_height(png_.state, png_.info),
                         png_get_bit_depth(png_.state, png_.info) == 16 ? 16 : 8));
    constexpr std::size_t best_deflate_ratio = 1032;
    expect_room_for(path,
                    layout().height * png_get_rowbytes(png_.state, png_.info) / best_deflate_ratio);
  }

 private:
  struct Decoder {
    png_structp state = nullptr;
    png_infop info = nullptr;
    ~Decoder() { png_destroy_read_struct(&state, &info, nullptr); }
  };

  static void ignore(png_structp /*state*/, png_const_charp /*warning*/) {}
  [[noreturn]] static void fail(png_structp state, png_const_charp message) {
    throw damaged(static_cast<PngReader*>(png_get_error_ptr(state))->path(), message);
  }

  bool is_plain() const {
    const int type = png_get_color_type(png_.state, png_.info);
    return (type == PNG_COLOR_TYPE_GRAY || type == PNG_COLOR_TYPE_RGB) &&
           png_get_bit_depth(png_.state, png_.info) >= 8 &&
           png_get_interlace_type(png_.state, png_.info) == PNG_INTERLACE_NONE;
  }

  void decode(std::byte* pixels) override {
    if (is_plain() &&
        read_plain_png(path(), layout(), png_get_channels(png_.state, png_.info), pixels))
      return;
    png_set_expand(png_.state);
    png_set_strip_alpha(png_.state);
    png_set_swap(png_.state);
    const int passes = png_set_interlace_handling(png_.state);
    png_read_update_info(png_.state, png_.info);
    if (png_get_channels(png_.state, png_.info) == 1) {
      read_rows(pixels, layout().stride, passes);
    } else {
      const auto rgb = uninitialised_bytes(3 * layout().bytes());
      read_rows(rgb.get(), 3 * layout().stride, passes);
      rgb_to_luma(rgb.get(), layout().packing, pixel_count(layout()), pixels);
    }
    png_read_end(png_.state, nullptr);
  }

  void read_rows(std::byte* rows, std::size_t stride, int passes) const {
    for (int pass = 0; pass < passes; ++pass)
      for (int y = 0; y < layout().height; ++y)
        png_read_row(png_.state, reinterpret_cast<png_bytep>(rows + y * stride), nullptr);
  }

  Stream stream_ = open_stream(path());
  Decoder png_;
};

}  // namespace

std::unique_ptr<FrameReader> open_png(const std::filesystem::path& path) {
  return std::make_unique<PngReader>(path);
}

}  // namespace camtrig
