#include <algorithm>
#include <bit>
#include <cctype>
#include <vector>

#include "formats/clip_errors.hpp"
#include "formats/image_reader.hpp"
#include "formats/readers.hpp"
#include "formats/samples.hpp"

namespace camtrig {
namespace {

/// Binary PGM and PPM. Values stay as they are, at the depth that the file's maximum needs.
class PnmReader : public ImageReader {
 public:
  explicit PnmReader(const std::filesystem::path& path) : ImageReader(path, "PGM or PPM image") {
    std::getc(stream());
    channels_ = std::getc(stream()) == '6' ? 3 : 1;
    const std::uint32_t width = next_number();
    const std::uint32_t height = next_number();
    const auto bits = static_cast<int>(std::bit_width(next_number()));
    set_layout(layout_in(path, width, height, std::max(bits, 8)));
    expect_room_for(path, layout().bytes());
  }

 private:
  /// Also takes the one blank that ends the number.
  std::uint32_t next_number() {
    int next = std::getc(stream());
    for (bool in_comment = false; next != EOF; next = std::getc(stream())) {
      in_comment = next == '#' || (in_comment && next != '\n');
      if (!in_comment && !std::isspace(next)) break;
    }
    std::uint32_t number = 0;
    for (; std::isdigit(next) && number < 100'000'000; next = std::getc(stream()))
      number = 10 * number + (next - '0');
    if (number == 0 || !std::isspace(next)) throw not_a_clip(path(), "has no valid PGM header");
    return number;
  }

  void decode(std::byte* pixels) override {
    std::vector<std::byte> stored(channels_ * layout().stride);
    std::vector<std::byte> rgb(stored.size());
    for (int y = 0; y < layout().height; ++y) {
      std::byte* row = pixels + y * layout().stride;
      std::byte* samples = channels_ == 1 ? row : rgb.data();
      const bool is_wide = layout().packing == Packing::word;
      if (std::fread(is_wide ? stored.data() : samples, stored.size(), 1, stream()) != 1)
        throw damaged(path(), "it ends before its last row");
      if (is_wide) unpack_high_first(stored.data(), 16, stored.size() / 2, samples);
      if (channels_ == 3) rgb_to_luma(samples, layout().packing, layout().width, row);
    }
  }

  int channels_;
};

}  // namespace

std::unique_ptr<FrameReader> open_pnm(const std::filesystem::path& path) {
  return std::make_unique<PnmReader>(path);
}

}  // namespace camtrig
