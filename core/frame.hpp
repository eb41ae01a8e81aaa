#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace camtrig {

/// Counts from 0 at a source's first frame. A lost frame keeps its number.
using FrameNumber = std::int64_t;

using UtcTime = std::chrono::sys_time<std::chrono::nanoseconds>;

/// Frames `first` to `last`, both included.
struct FrameRange {
  FrameNumber first = 0;
  FrameNumber last = -1;

  constexpr std::int64_t count() const { return last - first + 1; }
  constexpr bool operator==(const FrameRange&) const = default;
};

/// What a frame's time was read from.
enum class TimeSource : std::uint8_t {
  host,    ///< This computer's clock, or a file.
  camera,  ///< The camera's clock, tied to this computer's.
  ptp,     ///< The camera's clock, which follows a PTP master.
};

inline constexpr std::array time_source_names{"host", "camera", "ptp"};

/// What is known of a frame besides its pixels.
struct FrameStamp {
  FrameNumber number = 0;
  UtcTime time{};
  std::chrono::nanoseconds exposure{};     ///< Zero if unknown.
  std::chrono::nanoseconds camera_time{};  ///< As the camera stamped it. Zero if unknown.
  TimeSource clock = TimeSource::host;
};

}  // namespace camtrig
