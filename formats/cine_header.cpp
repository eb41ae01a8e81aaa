#include "formats/cine_header.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "formats/clip_errors.hpp"
#include "formats/header_block.hpp"
#include "formats/header_values.hpp"
#include "formats/mosaic.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig::cine {
namespace {

using U16 = HeaderField<std::uint16_t>;
using U32 = HeaderField<std::uint32_t>;
using I32 = HeaderField<std::int32_t>;
using Block = HeaderBlock;

namespace file_field {
constexpr std::size_t bytes = 44;
constexpr U16 mark{0}, size{2}, colour{4}, version{6};
constexpr I32 first_recorded{8}, first_saved{16};
constexpr U32 recorded{12}, saved{20}, bitmap_at{24}, setup_at{28}, offsets_at{32};
constexpr HeaderField<std::uint64_t> trigger_time{36};
}  // namespace file_field

namespace bitmap_field {
constexpr std::size_t bytes = 40;
constexpr I32 width{4}, height{8};
constexpr U16 planes{12}, bits{14};
constexpr U32 size{0}, packing{16}, frame_bytes{20}, levels{36};
}  // namespace bitmap_field

namespace setup_field {
constexpr std::size_t bytes = our_header_bytes - file_field::bytes - bitmap_field::bytes;
constexpr std::size_t description_at = 1596;
constexpr U16 old_fps{0}, mark{140}, size{142}, width{737}, height{739};
constexpr U32 mirror{756}, flip{760}, fps{768}, exposure_us{772}, post_trigger{780};
constexpr U32 show_colour{788}, filter{808}, bits{896}, exposure_ns{1568}, white_level{5736};
/// White balance, gain, saturation, gamma and the gain to 8 bits: each is neutral at 1.
constexpr std::array<HeaderField<float>, 8> gains{
    {{852}, {856}, {888}, {892}, {6012}, {6016}, {6024}, {6900}}};
}  // namespace setup_field

constexpr std::uint16_t file_mark = 'C' | 'I' << 8;
constexpr std::uint16_t setup_mark = 'S' | 'T' << 8;
constexpr std::uint16_t colour_plain = 0, colour_mosaic = 2;
constexpr std::uint32_t unpacked = 0, packed_10 = 256, packed_12 = 1024;
constexpr std::uint32_t filter_gbrg = 3, filter_rggb = 4;

/// Our description carries what SETUP has no field for.
constexpr std::string_view our_mark = "camtrig recording 1 ";

std::string_view value_of(std::string_view key, std::string_view description) {
  const std::size_t at = description.find(key);
  if (at == std::string_view::npos) return {};
  description.remove_prefix(at + key.size());
  return description.substr(0, description.find(' '));
}

Block read_setup(const File& file, std::uint64_t at) {
  const Block start = read_block(file, at, setup_field::size.at + 2);
  if (start.get(setup_field::mark) != setup_mark)
    throw damaged(file.path(), "it has no SETUP block");
  return read_block(file, at, start.get(setup_field::size));
}

/// The sensor's pattern, as it lies once the picture is flipped as SETUP asks.
Mosaic mosaic_of(const Block& setup, const FrameLayout& layout) {
  const std::uint32_t filter = setup.get(setup_field::filter) & 0xffffff;
  if (filter != filter_gbrg && filter != filter_rggb) return Mosaic::none;
  return mosaic_from(filter == filter_gbrg ? Mosaic::gbrg : Mosaic::rggb,
                     setup.get(setup_field::mirror) ? layout.width - 1 : 0,
                     setup.get(setup_field::flip) ? layout.height - 1 : 0);
}

void expect_raw_pixels(const File& file, const Block& head, const Block& bitmap) {
  const auto refuse = [&](std::string_view kind) {
    throw Error("{} is a .cine {}, which camtrig does not read. Save it as Cine Raw or as TIFF",
                file.path().native(), kind);
  };
  const auto colour = head.get(file_field::colour);
  const auto bits = bitmap.get(bitmap_field::bits);
  const auto packing = bitmap.get(bitmap_field::packing);
  if (head.get(file_field::version) > 1) refuse("of an unknown version");
  if (colour != colour_plain && colour != colour_mosaic) refuse("with compressed frames");
  if (packing != unpacked && packing != packed_10 && packing != packed_12)
    refuse("with an unknown packing");
  if (packing == unpacked ? bits != 8 && bits != 16 && bits != 24 && bits != 48 : bits > 16)
    refuse(fmt::format("of {} bits a pixel", bits));
}

RawFormat raw_format_of(const File& file, const Block& bitmap, const Block& setup) {
  RawFormat raw;
  const int pixel_bits = bitmap.get(bitmap_field::bits);
  if (pixel_bits > 16) raw.colours = Colours::bgr;
  if (bitmap.get(bitmap_field::packing) == packed_10) raw.packed_bits = 10;
  if (bitmap.get(bitmap_field::packing) == packed_12) raw.packed_bits = 12;
  const bool is_packed = raw.packed_bits != 0;
  const int unpacked_bits =
      pixel_bits == 8 * channels_of(raw.colours) ? 8 : depth_in_word(setup.get(setup_field::bits));
  raw.layout =
      layout_in(file.path(), bitmap.get(bitmap_field::width), bitmap.get(bitmap_field::height),
                is_packed ? raw.packed_bits : unpacked_bits);
  raw.flipped = is_packed == (setup.get(setup_field::flip) != 0);
  raw.mirrored = setup.get(setup_field::mirror) != 0;
  // A bitmap's rows may be padded to four bytes; only the frame's size tells.
  const std::uint64_t padded = (raw.stored_bytes(1) + 3) / 4 * 4;
  if (!is_packed && bitmap.get(bitmap_field::frame_bytes) == padded * raw.layout.height)
    raw.row_padding = padded - raw.stored_bytes(1);
  return raw;
}

void read_description(const Block& setup, Header& header) {
  if (setup.bytes.size() <= setup_field::description_at) return;
  const std::string_view description = &setup.bytes[setup_field::description_at];
  header.is_ours = description.starts_with(our_mark);
  if (!header.is_ours) return;
  header.layout.mosaic = mosaic_named(value_of("mosaic=", description));
  header.fps = valid_rate(number_in<double>(value_of("fps=", description)));
  header.frames_at = number_in<std::uint64_t>(value_of("frames_at=", description));
  header.span = {number_in<FrameNumber>(value_of("first=", description)),
                 number_in<FrameNumber>(value_of("last=", description))};
}

/// ffmpeg refuses the other two patterns, so they are stored as grey.
std::uint32_t filter_of(Mosaic mosaic) {
  if (mosaic == Mosaic::gbrg) return filter_gbrg;
  return mosaic == Mosaic::rggb ? filter_rggb : 0;
}

Block file_block(const Recording& recording) {
  using namespace file_field;
  Block block{std::string(bytes, '\0')};
  block.set(mark, file_mark);
  block.set(size, bytes);
  block.set(colour, filter_of(recording.layout.mosaic) ? colour_mosaic : colour_plain);
  block.set(version, 1);
  for (const I32 first : {first_recorded, first_saved})
    block.set(first, -recording.frames_before_trigger);
  for (const U32 count : {recorded, saved}) block.set(count, recording.frames);
  block.set(bitmap_at, bytes);
  block.set(setup_at, bytes + bitmap_field::bytes);
  block.set(offsets_at, recording.offsets_at);
  block.set(trigger_time, to_fixed_point(recording.trigger.time.time_since_epoch()) & time_mask);
  return block;
}

Block bitmap_block(const FrameLayout& layout) {
  using namespace bitmap_field;
  Block block{std::string(bytes, '\0')};
  block.set(size, bytes);
  block.set(width, layout.width);
  block.set(height, layout.height);
  block.set(planes, 1);
  block.set(bits, layout.packing == Packing::byte ? 8 : 16);
  block.set(frame_bytes, layout.bytes());
  block.set(levels, layout.full_scale() + 1);
  return block;
}

Block setup_block(const Recording& recording) {
  using namespace setup_field;
  const FrameLayout& layout = recording.layout;
  const std::int64_t whole_fps =
      std::clamp<std::int64_t>(std::llround(recording.fps), 1, INT32_MAX);
  const std::int64_t exposure = recording.trigger.exposure.count();
  Block block{std::string(bytes, '\0')};
  block.set(old_fps, std::min<std::int64_t>(whole_fps, UINT16_MAX));
  block.set(mark, setup_mark);
  block.set(size, bytes);
  block.set(width, layout.width);
  block.set(height, layout.height);
  block.set(fps, whole_fps);
  block.set(exposure_us, exposure / 1000);
  block.set(exposure_ns, std::min<std::int64_t>(exposure, UINT32_MAX));
  block.set(post_trigger, recording.frames - recording.frames_before_trigger);
  block.set(filter, filter_of(layout.mosaic));
  block.set(show_colour, filter_of(layout.mosaic) != 0);
  block.set(bits, layout.bits);
  block.set(white_level, layout.full_scale());
  for (const HeaderField<float> gain : gains) block.set(gain, 1);
  const std::string description = fmt::format(
      "{}fps={} mosaic={} first={} last={} frames_at={}", our_mark, recording.fps,
      name_of(layout.mosaic), recording.span.first, recording.span.last, recording.frames_at);
  description.copy(&block.bytes[description_at], description.size());
  return block;
}

}  // namespace

Header read_header(const File& file) {
  const Block head = read_block(file, 0, file_field::bytes);
  if (head.get(file_field::mark) != file_mark) throw damaged(file.path(), "it is not a .cine");
  const Block bitmap = read_block(file, head.get(file_field::bitmap_at), bitmap_field::bytes);
  expect_raw_pixels(file, head, bitmap);
  const Block setup = read_setup(file, head.get(file_field::setup_at));

  Header header{raw_format_of(file, bitmap, setup)};
  if (head.get(file_field::colour) == colour_mosaic)
    header.layout.mosaic = mosaic_of(setup, header.layout);

  if (setup.get(setup_field::old_fps) != 0) header.fps = setup.get(setup_field::old_fps);
  if (setup.get(setup_field::fps) != 0) header.fps = setup.get(setup_field::fps);
  header.exposure = std::chrono::nanoseconds(setup.get(setup_field::exposure_ns));
  if (header.exposure.count() == 0)
    header.exposure = std::chrono::microseconds(setup.get(setup_field::exposure_us));
  header.trigger_time += from_fixed_point(head.get(file_field::trigger_time) & time_mask);
  header.frames = head.get(file_field::saved);
  header.blocks_at = head.get(file_field::setup_at) + setup.bytes.size();
  header.offsets_at = head.get(file_field::offsets_at);
  if (head.get(file_field::version) == 0) header.offset_bytes = 4;
  read_description(setup, header);
  return header;
}

void write_header(const File& file, const Recording& recording) {
  write_text(file, 0,
             file_block(recording).bytes + bitmap_block(recording.layout).bytes +
                 setup_block(recording).bytes);
}

}  // namespace camtrig::cine
