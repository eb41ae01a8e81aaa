#include "formats/cine_check.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"
#include "formats/cine_reader.hpp"
#include "formats/cine_tables.hpp"
#include "formats/raw_bytes.hpp"
#include "formats/samples.hpp"

namespace camtrig {

CineCheck check_cine(const std::filesystem::path& path) {
  CineReader reader(path);
  if (!reader.is_ours())
    throw Error("{} was not recorded by camtrig, so it has no checksums", path.native());
  std::vector<std::byte> pixels(reader.info().layout.bytes());
  RecordingChecksum checksum;
  std::vector<FrameRange> stored;
  while (reader.read(pixels)) {
    checksum.add(reader.annotation().checksum);
    cine::append_to_ranges(stored, reader.annotation().number);
  }
  return {checksum.text(), std::move(stored)};
}

CineCheck mend_cine(const File& file, FrameNumber trigger, std::optional<FrameRange> span) {
  if (file.size() <= cine::our_header_bytes) return {};
  const cine::Header header = cine::read_header(file);
  if (header.frames_at < cine::Tables::end(0) || header.frames_at > INT64_MAX / 2)
    throw Error("{} was not recorded by camtrig", file.path().native());
  const FrameLayout& layout = header.layout;
  const cine::Recording recording{.layout = layout,
                                  .fps = header.fps.value_or(0),
                                  .trigger = {trigger, header.trigger_time, header.exposure},
                                  .frames_at = header.frames_at};
  // After a failed write, the page cache may hold what the disk does not.
  fdatasync(file.descriptor());
  posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);

  cine::Tables tables(recording);
  PlainRows rows(layout);
  const auto pixels = uninitialised_bytes(layout.bytes());
  std::vector<FrameRange> stored;
  std::uint64_t end = 0;
  for (std::int64_t place = 0; place < tables.capacity(); ++place) {
    const std::uint64_t offset = cine::frame_offset(recording, place);
    const auto frame = read_value<cine::Annotation>(file, offset);
    if (!frame) break;
    if (frame->mark != cine::Annotation{}.mark || frame->size != sizeof *frame ||
        frame->pixel_bytes != layout.bytes() ||
        frame->number <= (stored.empty() ? -1 : stored.back().last) ||
        file.read_at(offset + frame->size, {pixels.get(), layout.bytes()}) < layout.bytes())
      continue;
    flip_rows(pixels.get(), layout);
    if (rows.checksum(pixels.get(), frame->number) != frame->checksum) continue;
    tables.add(file, *frame, place);
    cine::append_to_ranges(stored, frame->number);
    end = cine::frame_offset(recording, place + 1);
  }
  if (stored.empty()) return {};
  file.resize(end);
  return {tables.finish(file, span.value_or(header.span)), std::move(stored)};
}

}  // namespace camtrig
