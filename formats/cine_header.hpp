#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/file.hpp"
#include "core/frame.hpp"
#include "formats/raw_frames.hpp"

namespace camtrig::cine {

/// What the file header, the bitmap header and the SETUP block of a .cine say.
struct Header : RawFormat {
  bool is_ours = false;  ///< Whether each frame starts with an Annotation.
  std::optional<double> fps;
  std::chrono::nanoseconds exposure{};
  UtcTime trigger_time{};
  std::uint32_t frames = 0;
  std::uint64_t blocks_at = 0;   ///< Where the tagged blocks start.
  std::uint64_t offsets_at = 0;  ///< Where they end, and the table of frame offsets starts.
  std::size_t offset_bytes = 8;  ///< Of each entry in that table.
  std::uint64_t frames_at = 0;   ///< In ours, where the first annotation starts.
  FrameRange span;               ///< In ours, as in `Recording`.
};

/// Throws Error for a file that is damaged or of a kind we do not read.
Header read_header(const File& file);

/// What goes into the header of one of our recordings.
struct Recording {
  FrameLayout layout;  ///< As stored.
  double fps = 0;
  FrameStamp trigger;
  FrameRange span;  ///< The numbers that it stands for, missing ones included.
  std::uint64_t frames_at = 0;
  std::uint64_t offsets_at = 0;
  std::int64_t frames = 0;
  std::int64_t frames_before_trigger = 0;
};

constexpr std::size_t our_header_bytes = 7324;

void write_header(const File& file, const Recording& recording);

/// What precedes each frame's pixels in our recordings. Only the two sizes are part of the format.
struct Annotation {
  std::uint32_t size = 48;
  std::array<char, 4> mark{'C', 'T', 'R', 'G'};
  FrameNumber number = 0;
  UtcTime time{};
  std::chrono::nanoseconds exposure{};
  std::uint64_t checksum = 0;
  std::uint32_t unused = 0;
  std::uint32_t pixel_bytes = 0;
};
static_assert(sizeof(Annotation) == Annotation{}.size);

/// Starts a tagged block. `size` includes it.
struct BlockHead {
  std::uint32_t size;
  std::uint16_t tag;
  std::uint16_t more_follow;
};

constexpr std::uint16_t times_tag = 1002;
constexpr std::uint16_t exposures_tag = 1003;

/// The format counts seconds in 32.32 fixed point.
constexpr std::uint64_t to_fixed_point(std::chrono::nanoseconds time) {
  const std::uint64_t count = time.count() < 0 ? 0 : time.count();
  return (count / std::nano::den << 32) +
         ((count % std::nano::den << 32) + std::nano::den / 2) / std::nano::den;
}

constexpr std::chrono::nanoseconds from_fixed_point(std::uint64_t time) {
  return std::chrono::seconds(time >> 32) +
         std::chrono::nanoseconds(((time & UINT32_MAX) * std::nano::den + (1U << 31)) >> 32);
}

/// The lowest two bits of a time of day are flags.
constexpr std::uint64_t time_mask = ~std::uint64_t{3};

}  // namespace camtrig::cine
