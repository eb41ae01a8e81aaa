#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "core/frame.hpp"
#include "formats/checksum.hpp"
#include "formats/cine_header.hpp"

namespace camtrig::cine {

/// Where the frame in place `place` of a recording starts. Places count from 0.
constexpr std::uint64_t frame_offset(const Recording& recording, std::int64_t place) {
  return recording.frames_at + place * (sizeof(Annotation) + recording.layout.bytes());
}

/// Adds a number that is above all those in `ranges`.
inline void append_to_ranges(std::vector<FrameRange>& ranges, std::int64_t number) {
  if (ranges.empty() || ranges.back().last + 1 != number) ranges.push_back({number, number});
  ranges.back().last = number;
}

/// Writes what lists a recording's frames, in constant memory: the header, and the tables of times,
/// exposures and offsets, which lie between it and `frames_at`.
class Tables {
 public:
  explicit Tables(const Recording& recording);

  /// The size of the header and the tables, for so many frames.
  static std::uint64_t end(std::int64_t frames);
  /// How many frames they have room for.
  std::int64_t capacity() const { return capacity_; }

  void add(const File& file, const Annotation& frame, std::int64_t place);

  /// Returns the recording's checksum, once the disk has the whole file. `span` is widened to hold
  /// every frame.
  std::string finish(const File& file, FrameRange span);

 private:
  void flush(const File& file);

  Recording recording_;
  std::int64_t capacity_;
  FrameRange stored_;
  std::vector<FrameRange> places_;
  std::vector<std::uint64_t> times_;
  std::vector<std::uint32_t> exposures_;
  RecordingChecksum checksum_;
};

}  // namespace camtrig::cine
