#pragma once

#include <cstdint>
#include <vector>

#include "core/file.hpp"
#include "core/frame.hpp"

namespace camtrig::cine {

/// Writes a recording's tables of times, exposures and frame offsets, in constant memory. They lie
/// between the header and the frames, in room that is reserved for `max_frames`.
class Tables {
 public:
  explicit Tables(std::int64_t max_frames) : max_frames_(max_frames) {}

  /// Where the table of offsets starts, and where it ends, in a recording of `frames`.
  static std::uint64_t offsets_at(std::int64_t frames);
  static std::uint64_t end(std::int64_t frames);

  void add(const File& file, const FrameStamp& stamp);

  /// The frames lie from `frames_at` on, one every `frame_step` bytes.
  void finish(const File& file, std::uint64_t frames_at, std::uint64_t frame_step);

 private:
  void flush(const File& file);

  std::int64_t max_frames_;
  std::int64_t flushed_ = 0;
  std::vector<std::uint64_t> times_;
  std::vector<std::uint32_t> exposures_;
};

}  // namespace camtrig::cine
