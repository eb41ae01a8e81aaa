#include <array>
#include <cstdio>  // jpeglib.h needs it first.

#include <jerror.h>
#include <jpeglib.h>

#include "formats/clip_errors.hpp"
#include "formats/header_values.hpp"
#include "formats/image_reader.hpp"
#include "formats/readers.hpp"

namespace camtrig {
namespace {

class JpegReader : public ImageReader {
 public:
  explicit JpegReader(const std::filesystem::path& path) : ImageReader(path, "JPEG image") {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = fail;
    errors_.emit_message = warn;
    jpeg_.client_data = this;
    jpeg_create_decompress(&jpeg_);
    jpeg_stdio_src(&jpeg_, stream_.get());
    jpeg_read_header(&jpeg_, TRUE);
    set_layout(layout_in(path, jpeg_.image_width, jpeg_.image_height, 8));
    // Huffman codes take at least a bit for each block of 64 pixels.
    if (!jpeg_.arith_code) expect_room_for(path, layout().bytes() / 64 / 8);
  }

 private:
  struct Decoder : jpeg_decompress_struct {
    ~Decoder() { jpeg_destroy_decompress(this); }
  };

  [[noreturn]] static void fail(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    const std::filesystem::path& path = static_cast<JpegReader*>(jpeg->client_data)->path();
    if (is_one_of(jpeg->err->msg_code,
                  {JERR_BAD_PRECISION, JERR_SOF_UNSUPPORTED, JERR_CONVERSION_NOTIMPL}))
      throw Error("{} is not an ordinary 8-bit JPEG in grey or RGB ({}). Save it as PNG or TIFF",
                  path.native(), message.data());
    throw damaged(path, message.data());
  }

  /// libjpeg only warns of missing data, and makes pixels up. Cameras' odd markers do no harm.
  static void warn(j_common_ptr jpeg, int level) {
    if (level < 0 && !is_one_of(jpeg->err->msg_code, {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR,
                                                      JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL}))
      fail(jpeg);
  }

  void decode(std::byte* pixels) override {
    jpeg_.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      auto* row = reinterpret_cast<JSAMPROW>(pixels + jpeg_.output_scanline * layout().stride);
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_decompress(&jpeg_);
  }

  Stream stream_ = open_stream(path());
  jpeg_error_mgr errors_{};
  Decoder jpeg_{};
};

}  // namespace

std::unique_ptr<FrameReader> open_jpeg(const std::filesystem::path& path) {
  return std::make_unique<JpegReader>(path);
}

}  // namespace camtrig
