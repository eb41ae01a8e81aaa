#include <algorithm>
#include <bit>
#include <cctype>

#include "formats/clip_errors.hpp"
#include "formats/image_reader.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/raw_frames.hpp"
#include "formats/readers.hpp"

namespace camtrig {
namespace {

/// Binary PGM and PPM. Values stay as they are, at the depth that the file's maximum needs.
class PnmReader : public ImageReader {
 public:
  explicit PnmReader(const std::filesystem::path& path)
      : ImageReader(path, "PGM or PPM image"), file_(path, O_RDONLY) {
    if (next_letter() == '6') format_.colours = Colours::rgb;
    const std::uint32_t width = next_number();
    const std::uint32_t height = next_number();
    const auto bits = static_cast<int>(std::bit_width(next_number()));
    format_.layout = layout_in(path, width, height, std::max(bits, 8));
    if (bits > 8) format_.packed_bits = 16;
    set_layout(format_.layout);
    expect_room_for(path, format_.stored_bytes());
  }

 private:
  int next_letter() {
    const auto letter = read_value<unsigned char>(header_, at_++);
    return letter ? *letter : EOF;
  }

  /// A comment counts as the end of its line.
  int next_outside_comments() {
    int next = next_letter();
    if (next == '#')
      while (next != '\n' && next != '\r' && next != EOF) next = next_letter();
    return next;
  }

  /// Also takes the one blank that ends the number.
  std::uint32_t next_number() {
    int next = next_outside_comments();
    while (std::isspace(next)) next = next_outside_comments();
    std::uint32_t number = 0;
    for (; std::isdigit(next) && number < 100'000'000; next = next_outside_comments())
      number = 10 * number + (next - '0');
    if (number == 0 || !std::isspace(next)) throw not_a_clip(path(), "has no valid PGM header");
    return number;
  }

  void decode(std::byte* pixels) override {
    if (!RawFrames(file_, format_).read(at_, pixels))
      throw damaged(path(), "it ends before its last row");
  }

  File file_;
  FileWindow header_{file_, 256};
  std::uint64_t at_ = 1;  ///< After the P.
  RawFormat format_;
};

}  // namespace

std::unique_ptr<FrameReader> open_pnm(const std::filesystem::path& path) {
  return std::make_unique<PnmReader>(path);
}

}  // namespace camtrig
