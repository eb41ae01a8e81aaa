#include <algorithm>
#include <array>

#include "formats/header_block.hpp"
#include "formats/header_values.hpp"
#include "formats/raw_frames.hpp"
#include "formats/readers.hpp"

namespace camtrig {
namespace {

namespace field {
using U32 = HeaderField<std::uint32_t>;
constexpr std::size_t bytes = 1024;
constexpr U32 version{28}, width{548}, height{552}, pixel_bits{556}, real_bits{560};
constexpr U32 image_bytes{564}, image_format{568}, frames{572}, origin{576}, frame_step{580};
constexpr HeaderField<double> fps{584};
constexpr U32 compression{620};
}  // namespace field

/// From this version on, frames start further in and their times have microseconds.
constexpr std::uint32_t streampix_6 = 5;

struct ImageFormat {
  std::uint32_t code;
  Colours colours = Colours::grey;
  bool is_high_aligned = false;
  bool is_big_endian = false;
};

/// The odd codes are for Bayer sensors.
constexpr auto image_formats = std::to_array<ImageFormat>({
    {100},
    {101},
    {112, Colours::grey, true},
    {113, Colours::grey, true},
    {114, Colours::grey, true, true},
    {115, Colours::grey, true, true},
    {200, Colours::bgr},
    {400, Colours::rgb},
    {500, Colours::bgrx},
});

/// What follows each frame's pixels.
struct Timestamp {
  std::uint32_t seconds;
  std::uint16_t milliseconds;
  std::uint16_t microseconds;
};

RawFormat raw_format_of(const std::filesystem::path& path, const HeaderBlock& header) {
  const auto refuse = [&](std::string_view kind) {
    throw Error("{} is a .seq {}, which camtrig does not read. Export it uncompressed, or as TIFF",
                path.native(), kind);
  };
  const std::uint32_t code = header.get(field::image_format);
  const auto* image = std::ranges::find(image_formats, code, &ImageFormat::code);
  if (header.get(field::compression) != 0) refuse("with compressed frames");
  if (image == image_formats.end()) refuse(fmt::format("of image format {}", code));
  const std::uint32_t pixel_bits = header.get(field::pixel_bits);
  const std::uint32_t channels = channels_of(image->colours);
  const bool has_words = pixel_bits == 16 * channels;
  if (!has_words && pixel_bits != 8 * channels)
    refuse(fmt::format("of {} bits a pixel", pixel_bits));

  const int bits = has_words ? depth_in_word(header.get(field::real_bits)) : 8;
  RawFormat raw{
      .layout = layout_in(path, header.get(field::width), header.get(field::height), bits),
      .packed_bits = has_words && image->is_big_endian ? 16 : 0,
      .spare_low_bits = has_words && image->is_high_aligned ? 16 - bits : 0,
      .colours = image->colours};
  const std::uint32_t image_bytes = header.get(field::image_bytes);
  if (image_bytes < raw.stored_bytes() || header.get(field::frame_step) < image_bytes)
    throw damaged(path, "the sizes in its header contradict each other");
  if (image_bytes % raw.layout.height == 0)
    raw.row_padding = image_bytes / raw.layout.height - raw.stored_bytes(1);
  return raw;
}

/// A Norpix StreamPix sequence: a header, then frames at equal steps.
class SeqReader final : public FrameReader {
 public:
  explicit SeqReader(const std::filesystem::path& path)
      : file_(open_to_stream(path)),
        header_(read_block(file_, 0, field::bytes)),
        format_(raw_format_of(path, header_)),
        frames_(file_, format_),
        is_recent_(header_.get(field::version) >= streampix_6),
        count_(header_.get(field::frames)) {
    const std::uint64_t first_end = place_of(0) + header_.get(field::image_bytes);
    const std::uint64_t size = file_.size();
    whole_ = static_cast<std::int64_t>(
        size < first_end ? 0 : (size - first_end) / header_.get(field::frame_step) + 1);
    // The header of a recording that was never closed lists no frames.
    if (count_ == 0) count_ = whole_;
    expect_frames(path, whole_, count_);
    // One that was recorded in a loop starts in the middle.
    const std::int64_t origin = header_.get(field::origin);
    if (origin > 0 && origin < count_ && whole_ >= count_ && time_of(origin) < time_of(origin - 1))
      oldest_ = origin;
    info_ = {"Norpix sequence", format_.layout, valid_rate(header_.get(field::fps)), count_,
             time_of(oldest_) > UtcTime()};
  }

  const ClipInfo& info() const override { return info_; }

  std::optional<FrameStamp> read(std::span<std::byte> pixels) override {
    if (next_ == count_) return std::nullopt;
    const std::int64_t index = (oldest_ + next_) % count_;
    const bool has_pixels = frames_.read(place_of(index), pixels.data());
    const std::optional<UtcTime> time = time_of(index);
    if (!has_pixels || !time) throw cut_short(file_.path(), next_, count_);
    return FrameStamp{.number = next_++, .time = *time};
  }

  std::int64_t skip_towards(FrameNumber number) override {
    return skip_evenly(next_, number, std::min(whole_, count_));
  }

 private:
  std::uint64_t place_of(std::int64_t index) const {
    return (is_recent_ ? 8192 : field::bytes) + index * header_.get(field::frame_step);
  }

  std::optional<UtcTime> time_of(std::int64_t index) {
    Timestamp time{};
    const auto bytes = std::as_writable_bytes(std::span(&time, 1))
                           .first(is_recent_ ? sizeof time : offsetof(Timestamp, microseconds));
    const std::uint64_t at = place_of(index) + header_.get(field::image_bytes);
    if (frames_.window().read_at(at, bytes) < bytes.size()) return std::nullopt;
    return UtcTime(std::chrono::seconds(time.seconds) +
                   std::chrono::milliseconds(time.milliseconds) +
                   std::chrono::microseconds(time.microseconds));
  }

  File file_;
  HeaderBlock header_;
  RawFormat format_;
  RawFrames frames_;
  bool is_recent_;
  std::int64_t count_;
  std::int64_t whole_;
  std::int64_t oldest_ = 0;
  ClipInfo info_;
  FrameNumber next_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_seq(const std::filesystem::path& path) {
  return std::make_unique<SeqReader>(path);
}

}  // namespace camtrig
