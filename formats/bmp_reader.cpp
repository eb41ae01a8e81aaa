#include <algorithm>
#include <array>
#include <cstdlib>

#include "formats/header_block.hpp"
#include "formats/header_values.hpp"
#include "formats/image_reader.hpp"
#include "formats/raw_frames.hpp"
#include "formats/readers.hpp"

namespace camtrig {
namespace {

namespace field {
using U32 = HeaderField<std::uint32_t>;
constexpr std::size_t bytes = 66, bitmap_at = 14;
constexpr U32 pixels_at{10}, bitmap_bytes{14}, compression{30};
/// The height is negative if the top row comes first.
constexpr HeaderField<std::int32_t> width{18}, height{22};
constexpr HeaderField<std::uint16_t> pixel_bits{28};
constexpr HeaderField<std::array<std::uint32_t, 3>> colour_masks{54};
}  // namespace field

bool is_readable(const HeaderBlock& header) {
  constexpr std::uint32_t windows_bitmap_bytes = 40;
  constexpr std::uint32_t with_masks = 3;
  constexpr std::array<std::uint32_t, 3> usual_masks{0xff0000, 0xff00, 0xff};
  if (header.get(field::bitmap_bytes) < windows_bitmap_bytes) return false;
  const int bits = header.get(field::pixel_bits);
  if (header.get(field::compression) == with_masks)
    return bits == 32 && header.get(field::colour_masks) == usual_masks;
  return header.get(field::compression) == 0 && is_one_of(bits, {1, 4, 8, 24, 32});
}

class BmpReader : public ImageReader {
 public:
  explicit BmpReader(const std::filesystem::path& path)
      : ImageReader(path, "BMP image"),
        file_(path, O_RDONLY),
        header_{read_text(file_, 0, field::bytes)},
        bits_(header_.get(field::pixel_bits)) {
    if (!is_readable(header_))
      throw not_a_clip(path, "is not an uncompressed BMP image with a palette or 8 bits a colour");
    const std::int64_t height = header_.get(field::height);
    set_layout(layout_in(path, header_.get(field::width), std::abs(height), 8));
    // Pixels of less than a byte are read as the bytes that hold them.
    stored_ = {
        .layout = make_layout((layout().width * std::min(bits_, 8) + 7) / 8, layout().height, 8),
        .flipped = height > 0};
    if (bits_ > 8) stored_.colours = bits_ == 24 ? Colours::bgr : Colours::bgrx;
    stored_.row_padding = -stored_.stored_bytes(1) % 4;
    expect_room_for(path, stored_.stored_bytes());
  }

 private:
  void decode(std::byte* pixels) override {
    if (!RawFrames(file_, stored_).read(header_.get(field::pixels_at), pixels))
      throw damaged(path(), "it ends before its last row");
    if (bits_ < 8) spread(pixels);
    if (bits_ <= 8) apply_palette({pixels, layout().bytes()});
  }

  /// Gives each pixel a byte. Going from the last to the first, it overwrites none that it needs.
  void spread(std::byte* pixels) const {
    const auto mask = static_cast<std::byte>((1 << bits_) - 1);
    for (int y = layout().height - 1; y >= 0; --y)
      for (int x = layout().width - 1; x >= 0; --x)
        pixels[y * layout().stride + x] =
            pixels[y * stored_.layout.stride + x * bits_ / 8] >> (8 - bits_ - x * bits_ % 8) & mask;
  }

  void apply_palette(std::span<std::byte> pixels) const {
    std::array<std::byte, 256> levels{};
    std::array<std::byte, 4 * levels.size()> colours{};
    file_.read_at(field::bitmap_at + header_.get(field::bitmap_bytes), colours);
    rgb_to_luma(colours.data(), Packing::byte, levels.size(), levels.data(), Colours::bgrx);
    bool is_grey_ramp = true;
    for (int i = 0; i < 256; ++i) is_grey_ramp &= std::to_integer<int>(levels[i]) == i;
    if (is_grey_ramp) return;
    for (std::byte& pixel : pixels) pixel = levels[std::to_integer<int>(pixel)];
  }

  File file_;
  HeaderBlock header_;
  int bits_;
  RawFormat stored_;
};

}  // namespace

std::unique_ptr<FrameReader> open_bmp(const std::filesystem::path& path) {
  return std::make_unique<BmpReader>(path);
}

}  // namespace camtrig
