#include "formats/cine_writer.hpp"

#include <fcntl.h>

#include <csignal>

#include "core/error.hpp"
#include "formats/raw_bytes.hpp"

namespace camtrig {
namespace {

/// The header places the table of offsets with 32 bits.
constexpr std::int64_t most_frames = 350'000'000;

cine::Recording plan_recording(const FrameLayout& layout, double fps, const FrameStamp& trigger,
                               FrameRange span, std::int64_t max_frames) {
  if (max_frames < 1 || max_frames > most_frames)
    throw Error("a recording holds 1 to {} frames, not {}", most_frames, max_frames);
  FrameLayout stored = make_layout(layout.width, layout.height, layout.bits);
  stored.mosaic = layout.mosaic;
  constexpr std::size_t block = DirectStream::block_bytes;
  return {.layout = stored,
          .fps = fps,
          .trigger = trigger,
          .span = span,
          .frames_at = (cine::Tables::end(max_frames) + block - 1) / block * block,
          .offsets_at = cine::Tables::end(0)};
}

}  // namespace

CineWriter::CineWriter(const std::filesystem::path& path, const FrameLayout& layout, double fps,
                       FrameStamp trigger, std::int64_t max_frames)
    : CineWriter(File(path, O_RDWR | O_CREAT | O_EXCL), layout, fps, trigger, {}, max_frames, 0) {}

CineWriter::CineWriter(File file, const FrameLayout& layout, double fps, FrameStamp trigger,
                       FrameRange span, std::int64_t max_frames, std::int64_t skipped)
    : recording_(plan_recording(layout, fps, trigger, span, max_frames)),
      max_frames_(max_frames),
      next_place_(skipped),
      file_(std::move(file)),
      stream_(file_.path(), offset_of(skipped)),
      tables_(recording_),
      rows_(layout) {
  // A limit on file size must fail the write, not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  cine::write_header(file_, recording_);
}

void CineWriter::append(std::span<const FrameView> frames, WriteBuffers& buffers) {
  for (const FrameView& frame : frames) add(frame, buffers);
  stream_.release(buffers);
}

std::string CineWriter::finish(FrameRange span) {
  stream_.finish();
  return tables_.finish(file_, span);
}

void CineWriter::add(const FrameView& frame, WriteBuffers& buffers) {
  if (next_place_ == max_frames_)
    throw Error("{} has room for only {} frames", file_.path().native(), max_frames_);
  const FrameStamp& stamp = frame.stamp;
  if (stamp.number <= last_number_)
    throw Error("frame {} cannot follow frame {} in {}", stamp.number, last_number_,
                file_.path().native());
  const cine::Annotation annotation{
      .number = stamp.number,
      .time = stamp.time,
      .exposure = stamp.exposure,
      .checksum = rows_.checksum(frame.pixels, stamp.number),
      .pixel_bytes = static_cast<std::uint32_t>(recording_.layout.bytes())};
  stream_.write(bytes_of(annotation), buffers);
  for (int y = recording_.layout.height - 1; y >= 0; --y)
    stream_.write(rows_.row(frame.pixels, y), buffers);

  tables_.add(file_, annotation, next_place_++);
  last_number_ = stamp.number;
}

}  // namespace camtrig
