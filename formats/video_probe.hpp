#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/child_process.hpp"

namespace camtrig {

/// With the exact rate after it, the writing application of our Matroska files. Unlike a tag, that
/// does not survive in a copy, whose times may have been changed.
constexpr std::string_view our_matroska_mark = "camtrig 1 fps=";
/// What ffmpeg counts a Matroska file's time in. Our faster clips have a shorter tick, one a frame.
constexpr double matroska_ticks_a_second = 1000;

/// ffmpeg 5.1 has grey of 8, 9, 10, 12 and 16 bits in YUV4MPEG and FFV1.
constexpr int ffmpeg_grey_depth(int bits) {
  if (bits <= 8) return 8;
  return bits == 9 || bits == 10 || bits == 12 ? bits : 16;
}

/// Starts ffmpeg or ffprobe on the local file at `path`, which may only be of a video format: not
/// a playlist, a name pattern or text. `before` are options for the input.
std::unique_ptr<ChildProcess> start_on_video(const std::string& program,
                                             const std::vector<std::string>& before,
                                             const std::filesystem::path& path,
                                             const std::vector<std::string>& after);

/// The first of the `messages` of ffmpeg or ffprobe that tells of a fault, or "".
std::string first_fault(const std::string& messages);

/// What a container says of its first video stream.
struct VideoFacts {
  std::string container;  ///< ffmpeg's first name for it: "avi", "mov".
  std::string codec;
  int bits = 8;
  std::optional<double> fps;
  std::optional<std::int64_t> frames;
  /// In our Matroska files, whose times keep the gaps: the frames that a tick stands for. Else 0.
  double frames_a_tick = 0;
  std::uint64_t y4m_frame_bytes = 0;
};

/// Asks ffprobe. Throws Error if the file is not a video.
VideoFacts probe_video(const std::filesystem::path& path);

}  // namespace camtrig
