#include "formats/cine_reader.hpp"

#include "formats/clip_errors.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/readers.hpp"

namespace camtrig {

CineReader::CineReader(const std::filesystem::path& path)
    : file_(open_to_stream(path)),
      header_(cine::read_header(file_)),
      info_{"cine", header_.layout, header_.fps, header_.frames},
      rows_(header_.layout),
      frames_(header_) {
  if (header_.frames == 0)
    throw damaged(path, "it lists no frames, as when a recording was never finished");
  const std::uint64_t tables_end = header_.offsets_at + header_.offset_bytes * header_.frames;
  if (tables_end + header_.stored_bytes() > file_.size()) throw cut_short(path, 0, header_.frames);
  find_blocks();
  // A clip without times is exported as starting in 1970.
  info_.has_times = is_ours() ? header_.trigger_time != UtcTime() : times_at_.has_value();
}

std::optional<FrameStamp> CineReader::read(std::span<std::byte> pixels) {
  if (index_ == header_.frames) return std::nullopt;
  const std::uint64_t entry = header_.offsets_at + header_.offset_bytes * index_;
  const std::uint64_t offset = header_.offset_bytes == 4 ? value_at<std::uint32_t>(offsets_, entry)
                                                         : value_at<std::uint64_t>(offsets_, entry);
  if (offset <= header_.offsets_at || offset > INT64_MAX / 2) fail("has no valid offset");
  const FrameStamp stamp =
      is_ours() ? read_our_frame(offset, pixels) : read_phantom_frame(offset, pixels);
  ++index_;
  return stamp;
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

void CineReader::read_pixels(std::uint64_t offset, std::span<std::byte> pixels) {
  if (!frames_.read(file_, offset, pixels.data()))
    throw cut_short(file_.path(), index_, header_.frames);
}

FrameStamp CineReader::read_our_frame(std::uint64_t offset, std::span<std::byte> pixels) {
  const auto found = value_at<cine::Annotation>(annotations_, offset);
  if (found.size != sizeof found || found.mark != cine::Annotation{}.mark ||
      found.pixel_bytes != header_.stored_bytes() || found.number < 0)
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
  const auto size = value_at<std::uint32_t>(annotations_, offset);
  if (size < 8 || value_at<std::uint32_t>(annotations_, offset + size - 4) < header_.stored_bytes())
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
