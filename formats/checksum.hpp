#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/frame.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

/// A frame's rows as a recording holds them: a byte or a word a pixel, and no padding.
class PlainRows {
 public:
  explicit PlainRows(const FrameLayout& layout);

  /// Row `y` of the frame at `pixels`. Valid until the next call.
  std::span<const std::byte> row(const std::byte* pixels, int y);

  /// XXH3 of the rows from the top down, seeded with the frame's number.
  std::uint64_t checksum(const std::byte* pixels, FrameNumber number);

 private:
  FrameLayout layout_;
  std::size_t row_bytes_;
  std::vector<std::byte> unpacked_;  ///< Empty unless the layout is packed.
};

/// The checksum of a recording, chained from those of its frames.
class RecordingChecksum {
 public:
  void add(std::uint64_t frame_checksum);
  std::string text() const;

 private:
  std::uint64_t value_ = 0;
};

}  // namespace camtrig
