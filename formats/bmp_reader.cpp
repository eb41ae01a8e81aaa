#include <stb_image.h>

#include <cstdlib>

#include "formats/clip_errors.hpp"
#include "formats/image_reader.hpp"
#include "formats/readers.hpp"
#include "formats/samples.hpp"

namespace camtrig {
namespace {

class BmpReader : public ImageReader {
 public:
  explicit BmpReader(const std::filesystem::path& path) : ImageReader(path, "BMP image") {
    int width = 0;
    int height = 0;
    if (stbi_info_from_file(stream(), &width, &height, nullptr) == 0)
      throw not_a_clip(path, "is not an uncompressed BMP image");
    // The height is negative if the top row comes first.
    set_layout(layout_in(path, width, std::abs(std::int64_t{height}), 8));
    expect_room_for(path, pixel_count(layout()) / 8);
  }

 private:
  /// stb_image takes the bytes past a file's end for zeros, so this must notice.
  struct Source {
    std::FILE* stream;
    bool ran_out = false;

    static Source& from(void* source) { return *static_cast<Source*>(source); }
    static int read(void* source, char* into, int count) {
      const std::size_t got = std::fread(into, 1, count, from(source).stream);
      if (got == 0) from(source).ran_out = true;
      return static_cast<int>(got);
    }
    static void skip(void* source, int count) { std::fseek(from(source).stream, count, SEEK_CUR); }
    static int at_end(void* source) { return std::feof(from(source).stream); }
  };

  void decode(std::byte* pixels) override {
    constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
    Source source{stream()};
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
        stbi_load_from_callbacks(&callbacks, &source, &width, &height, nullptr, 3),
        stbi_image_free);
    if (!rgb) throw damaged(path(), stbi_failure_reason());
    if (source.ran_out || width != layout().width || height != layout().height)
      throw damaged(path(), "it ends before its last row");
    rgb_to_luma(reinterpret_cast<const std::byte*>(rgb.get()), Packing::byte, pixel_count(layout()),
                pixels);
  }
};

}  // namespace

std::unique_ptr<FrameReader> open_bmp(const std::filesystem::path& path) {
  return std::make_unique<BmpReader>(path);
}

}  // namespace camtrig
