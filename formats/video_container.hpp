#pragma once

#include <cstdint>
#include <filesystem>

#include "formats/video_probe.hpp"

namespace camtrig {

/// Whether a video's container, of which `frames_read` were decoded, is as long and as intact as
/// it says itself. ffmpeg takes a cut between two frames for the end, and skips a broken stretch of
/// an AVI, without a word. A count of frames cannot tell: edit lists and empty frames lower it too.
bool container_is_whole(const std::filesystem::path& path, const VideoFacts& facts,
                        std::int64_t frames_read);

}  // namespace camtrig
