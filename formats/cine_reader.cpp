#include "formats/cine_reader.hpp"

#include <algorithm>
#include <ranges>

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/readers.hpp"

namespace camtrig {

CineReader::CineReader(const std::filesystem::path& path)
    : file_(open_to_stream(path)),
      header_(cine::read_header(file_)),
      info_{"cine", header_.layout, header_.fps, header_.frames},
      rows_(header_.layout),
      frames_(file_, header_) {
  if (header_.frames == 0)
    throw damaged(path, "it lists no frames, as when a recording was never finished");
  const std::uint64_t tables_end = header_.offsets_at + header_.offset_bytes * header_.frames;
  if (tables_end + header_.stored_bytes() > file_.size()) throw cut_short(path, 0, header_.frames);
  find_blocks();
  // A clip without times is exported as starting in 1970.
  info_.has_times = is_ours() ? header_.trigger_time != UtcTime() : times_at_.has_value();
  if (!is_ours()) return;
  const auto [first, last] = header_.span;
  if (first < 0 || last < first || last - first >= INT32_MAX || last - first + 1 < header_.frames)
    throw damaged(path, "the first and last numbers in its header do not fit its frames");
  info_.missing = header_.span.count() - header_.frames;
}

std::optional<FrameStamp> CineReader::read(std::span<std::byte> pixels) {
  if (index_ == header_.frames) return std::nullopt;
  const std::optional<std::uint64_t> offset = offset_of(index_);
  if (!offset) fail("has no valid offset");
  const FrameStamp stamp =
      is_ours() ? read_our_frame(*offset, pixels) : read_phantom_frame(*offset, pixels);
  ++index_;
  return stamp;
}

/// The frame on which the search ends is read next, so a damaged number cannot mislead it unseen.
std::int64_t CineReader::skip_towards(FrameNumber number) {
  const auto rest = std::views::iota(index_, std::int64_t{header_.frames});
  const auto beyond = std::ranges::partition_point(rest, [&](std::int64_t index) {
    const std::optional<FrameNumber> found = number_if_whole(index);
    return found && *found <= number;
  });
  const std::int64_t skipped = std::max<std::int64_t>(beyond - rest.begin() - 1, 0);
  index_ += skipped;
  return skipped;
}

void CineReader::find_blocks() {
  constexpr std::size_t head_bytes = sizeof(cine::BlockHead);
  for (std::uint64_t at = header_.blocks_at; at + head_bytes <= header_.offsets_at;) {
    const auto block = value_at<cine::BlockHead>(times_, at);
    if (block.size < head_bytes) return;
    const std::size_t bytes_a_frame = (block.size - head_bytes) / header_.frames;
    if (block.tag == cine::times_tag && bytes_a_frame >= 8) times_at_ = at + head_bytes;
    if (block.tag == cine::exposures_tag && bytes_a_frame >= 4) exposures_at_ = at + head_bytes;
    at += block.size;
  }
}

template <class T>
T CineReader::value_at(FileWindow& window, std::uint64_t offset) const {
  const std::optional<T> value = read_value<T>(window, offset);
  if (!value) throw cut_short(file_.path(), index_, header_.frames);
  return *value;
}

std::optional<std::uint64_t> CineReader::offset_of(std::int64_t index) {
  const std::uint64_t entry = header_.offsets_at + header_.offset_bytes * index;
  const std::uint64_t offset = header_.offset_bytes == 4 ? value_at<std::uint32_t>(offsets_, entry)
                                                         : value_at<std::uint64_t>(offsets_, entry);
  if (offset <= header_.offsets_at || offset > INT64_MAX / 2) return std::nullopt;
  return offset;
}

std::optional<FrameNumber> CineReader::number_if_whole(std::int64_t index) {
  const std::optional<std::uint64_t> offset = offset_of(index);
  const auto size = offset ? read_value<std::uint32_t>(file_, *offset) : std::nullopt;
  if (!size || *offset + *size + header_.stored_bytes() > file_.size()) return std::nullopt;
  if (!is_ours()) return index;
  const auto found = read_value<cine::Annotation>(file_, *offset);
  if (!found || found->number < header_.span.first) return std::nullopt;
  return found->number - header_.span.first;
}

void CineReader::read_pixels(std::uint64_t offset, std::span<std::byte> pixels) {
  if (!frames_.read(offset, pixels.data())) throw cut_short(file_.path(), index_, header_.frames);
}

FrameStamp CineReader::read_our_frame(std::uint64_t offset, std::span<std::byte> pixels) {
  const auto found = value_at<cine::Annotation>(frames_.window(), offset);
  if (found.size != sizeof found || found.mark != cine::Annotation{}.mark ||
      found.pixel_bytes != header_.stored_bytes())
    fail("has a damaged annotation");
  read_pixels(offset + sizeof found, pixels);
  if (rows_.checksum(pixels.data(), found.number) != found.checksum) fail("fails its checksum");
  if (found.number <= annotation_.number || found.number < header_.span.first ||
      found.number > header_.span.last)
    fail("is out of order");
  annotation_ = found;
  return {found.number - header_.span.first, found.time, found.exposure};
}

FrameStamp CineReader::read_phantom_frame(std::uint64_t offset, std::span<std::byte> pixels) {
  // An annotation starts with its own size and ends with that of the pixels.
  FileWindow& window = frames_.window();
  const auto size = value_at<std::uint32_t>(window, offset);
  if (size < 8 || value_at<std::uint32_t>(window, offset + size - 4) < header_.stored_bytes())
    fail("has a damaged annotation");
  read_pixels(offset + size, pixels);
  FrameStamp stamp{.number = index_, .exposure = header_.exposure};
  if (times_at_)
    stamp.time += cine::from_fixed_point(value_at<std::uint64_t>(times_, *times_at_ + 8 * index_) &
                                         cine::time_mask);
  if (exposures_at_)
    stamp.exposure =
        cine::from_fixed_point(value_at<std::uint32_t>(exposures_, *exposures_at_ + 4 * index_));
  return stamp;
}

void CineReader::fail(std::string_view fault) const {
  throw damaged(file_.path(), fmt::format("frame {} of {} {}", index_, header_.frames, fault));
}

std::unique_ptr<FrameReader> open_cine(const std::filesystem::path& path) {
  return std::make_unique<CineReader>(path);
}

}  // namespace camtrig
