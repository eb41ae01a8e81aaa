#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "core/file.hpp"
#include "core/frame.hpp"
#include "core/frame_layout.hpp"
#include "formats/checksum.hpp"
#include "formats/cine_header.hpp"
#include "formats/cine_tables.hpp"
#include "formats/direct_stream.hpp"
#include "formats/write_buffers.hpp"

namespace camtrig {

struct FrameView {
  FrameStamp stamp;
  const std::byte* pixels;
};

/// Writes one recording, as docs/files.md lays it out. Used by one thread. Every failure is an
/// Error, after which the writer is of no more use and the file is the caller's to remove.
class CineWriter {
 public:
  /// Creates `path`, which must not exist. Room for the tables of `max_frames` is left as a hole
  /// of 20 bytes a frame. `fps` is 0 if unknown.
  CineWriter(const std::filesystem::path& path, const FrameLayout& layout, double fps,
             FrameStamp trigger, std::int64_t max_frames);
  /// Writes into a file that exists, and leaves the places of the first `skipped` frames as they
  /// are. If there are any, end with `flush` and `mend_cine` instead of `finish`. `span` holds if
  /// the writing is cut off.
  CineWriter(File file, const FrameLayout& layout, double fps, FrameStamp trigger, FrameRange span,
             std::int64_t max_frames, std::int64_t skipped);

  /// Frame numbers must rise. On return the pixels are no longer needed, though their write may
  /// still be under way: if it fails, a later call throws.
  void append(std::span<const FrameView> frames, WriteBuffers& buffers);
  /// The same, but writes are started only as `buffers` fill, so no other writer may use them
  /// and only `append` can be the last call.
  void add(const FrameView& frame, WriteBuffers& buffers);

  /// Returns once the disk has accepted every frame so far.
  void flush() { stream_.flush(); }
  /// Where in the file the frame goes that has so many before it.
  std::uint64_t offset_of(std::int64_t place) const {
    return cine::frame_offset(recording_, place);
  }

  /// Writes the tables and the header, and returns once the disk has everything. The result is the
  /// checksum of the frames' numbers and pixels, as "xxh3:" and 16 hex digits. `span` is needed
  /// only if frames are missing before the first or after the last.
  std::string finish(FrameRange span = {});

 private:
  cine::Recording recording_;
  std::int64_t max_frames_;
  std::int64_t next_place_;
  FrameNumber last_number_ = -1;
  File file_;
  DirectStream stream_;
  cine::Tables tables_;
  PlainRows rows_;
};

}  // namespace camtrig
