#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/frame_reader.hpp"

namespace camtrig::test {

/// Pixel values in reading order, one frame after another.
using Values = std::vector<std::uint16_t>;

/// All that a reader yields, up to its end or its Error.
struct Clip {
  ClipInfo info;
  std::vector<FrameStamp> stamps;
  Values values;
  std::string error;

  std::vector<FrameNumber> numbers() const;
};

/// Skips towards frame `first`, and reads from there.
Clip read_clip(const std::filesystem::path& path, FrameNumber first = 0);

/// Of a file with these contents.
Clip read_bytes(const std::string& contents);

Values random_values(std::size_t count, int bits, unsigned seed);

/// Bytes, or little-endian words if `bits` is over 8, as values; and back.
Values values_of(const std::string& bytes, int bits);
std::string bytes_from(const Values& values, int bits);

/// BT.601, of red, green and blue values in turn.
Values luma_of(const Values& rgb);

/// The values' low `bits` bits, high bit first, padded to a whole byte.
std::string pack_high_first(const Values& values, int bits);

/// Runs ffmpeg and returns its output. Throws if it fails.
std::string ffmpeg(std::vector<std::string> arguments);

/// Every frame of a file as ffmpeg decodes it to `pixel_format`.
std::string decoded_by_ffmpeg(const std::filesystem::path& path, const std::string& pixel_format);

/// Writes `frames` of a moving colour test picture; `options` and the name choose the format.
void make_with_ffmpeg(const std::filesystem::path& path, int frames,
                      const std::vector<std::string>& options = {}, const std::string& fps = "30");

}  // namespace camtrig::test
