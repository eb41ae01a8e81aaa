#include "formats/cine_reader.hpp"

#include <fcntl.h>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/readers.hpp"
#include "formats/samples.hpp"

namespace camtrig {

CineReader::CineReader(const std::filesystem::path& path)
    : file_(path, O_RDONLY),
      header_(cine::read_header(file_)),
      info_{"cine", header_.layout, header_.fps, header_.frames},
      rows_(header_.layout),
      stored_bytes_(header_.packed ? (pixel_count(info_.layout) * info_.layout.bits + 7) / 8
                                   : info_.layout.bytes()) {
  if (header_.frames == 0)
    throw damaged(path, "it lists no frames, as when a recording was never finished");
  if (header_.offsets_at + sizeof(std::uint64_t) * header_.frames + stored_bytes_ > file_.size())
    throw damaged(path, fmt::format("it ends before the first of its {} frames", header_.frames));
  if (header_.packed) packed_.resize(stored_bytes_);
  find_blocks();
  // A clip without times is exported as starting in 1970.
  info_.has_times = is_ours() ? header_.trigger_time != UtcTime() : times_at_.has_value();
}

std::optional<FrameStamp> CineReader::read(std::span<std::byte> pixels) {
  if (index_ == header_.frames) return std::nullopt;
  const auto offset = value_at<std::uint64_t>(header_.offsets_at + 8 * index_);
  if (offset <= header_.offsets_at || offset > INT64_MAX / 2) fail("has no valid offset");
  const FrameStamp stamp =
      is_ours() ? read_our_frame(offset, pixels) : read_phantom_frame(offset, pixels);
  ++index_;
  return stamp;
}

void CineReader::find_blocks() {
  constexpr std::size_t head_bytes = sizeof(cine::BlockHead);
  for (std::uint64_t at = header_.blocks_at; at + head_bytes <= header_.offsets_at;) {
    const auto block = value_at<cine::BlockHead>(at);
    if (block.size < head_bytes) return;
    const std::size_t bytes_a_frame = (block.size - head_bytes) / header_.frames;
    if (block.tag == cine::times_tag && bytes_a_frame >= 8) times_at_ = at + head_bytes;
    if (block.tag == cine::exposures_tag && bytes_a_frame >= 4) exposures_at_ = at + head_bytes;
    at += block.size;
  }
}

template <class T>
T CineReader::value_at(std::uint64_t offset) const {
  const auto value = read_value<T>(file_, offset);
  if (!value) fail("lies past the end of the file");
  return *value;
}

void CineReader::read_pixels(std::uint64_t offset, std::span<std::byte> pixels) {
  const FrameLayout& layout = info_.layout;
  const auto stored = header_.packed ? std::span(packed_) : pixels.first(stored_bytes_);
  if (file_.read_at(offset, stored) < stored_bytes_) fail("is cut off by the end of the file");
  if (header_.packed)
    unpack_high_first(stored.data(), layout.bits, pixel_count(layout), pixels.data());
  if (header_.flipped) flip_rows(pixels.data(), layout);
  if (header_.mirrored) mirror_rows(pixels.data(), layout);
}

FrameStamp CineReader::read_our_frame(std::uint64_t offset, std::span<std::byte> pixels) {
  const auto found = value_at<cine::Annotation>(offset);
  if (found.size != sizeof found || found.mark != cine::Annotation{}.mark ||
      found.pixel_bytes != stored_bytes_ || found.number < 0)
    fail("has a damaged annotation");
  read_pixels(offset + sizeof found, pixels);
  if (rows_.checksum(pixels.data(), found.number) != found.checksum) fail("fails its checksum");
  if (index_ == 0)
    first_number_ = found.number;
  else if (found.number <= annotation_.number)
    fail("is out of order");
  annotation_ = found;
  return {found.number - first_number_, found.time, found.exposure};
}

FrameStamp CineReader::read_phantom_frame(std::uint64_t offset, std::span<std::byte> pixels) {
  // An annotation starts with its own size and ends with that of the pixels.
  const auto size = value_at<std::uint32_t>(offset);
  if (size < 8 || value_at<std::uint32_t>(offset + size - 4) < stored_bytes_)
    fail("has a damaged annotation");
  read_pixels(offset + size, pixels);
  FrameStamp stamp{.number = static_cast<FrameNumber>(index_), .exposure = header_.exposure};
  if (times_at_)
    stamp.time +=
        cine::from_fixed_point(value_at<std::uint64_t>(*times_at_ + 8 * index_) & cine::time_mask);
  if (exposures_at_)
    stamp.exposure = cine::from_fixed_point(value_at<std::uint32_t>(*exposures_at_ + 4 * index_));
  return stamp;
}

void CineReader::fail(std::string_view fault) const {
  throw damaged(file_.path(), fmt::format("frame {} of {} {}", index_, header_.frames, fault));
}

std::unique_ptr<FrameReader> open_cine(const std::filesystem::path& path) {
  return std::make_unique<CineReader>(path);
}

}  // namespace camtrig
