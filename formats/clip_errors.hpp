#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/error.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

/// For a file that is of no format we read. `cause` follows its name: "is empty".
inline Error not_a_clip(const std::filesystem::path& path, std::string_view cause) {
  return Error(
      "{} {}. camtrig reads .cine files, TIFF stacks, images and folders of them (TIFF, PNG, JPEG, "
      "BMP, PGM), and video through ffmpeg (AVI, MP4, MOV, MKV and others)",
      path.native(), cause);
}

inline Error damaged(const std::filesystem::path& path, std::string_view cause) {
  return Error("{} is truncated or damaged: {}. Use a whole copy of the file", path.native(),
               cause);
}

/// `make_layout` for sizes that come from the file at `path`, which its Error names.
inline FrameLayout layout_in(const std::filesystem::path& path, std::int64_t width,
                             std::int64_t height, int bits) {
  try {
    return make_layout(width, height, bits);
  } catch (const Error& error) {
    throw Error("{}: {}", path.native(), error.what());
  }
}

/// Refuses a file too short for the frame that it claims, before anyone allocates for that.
inline void expect_room_for(const std::filesystem::path& path, std::uint64_t least_bytes) {
  std::error_code unknown_is_large;
  if (file_size(path, unknown_is_large) < least_bytes)
    throw damaged(path, "it is too short for a frame of the size that it states");
}

/// Throws unless `part` of the clip at `path`, such as "page 3", has the first frame's layout.
inline void expect_same_layout(const std::filesystem::path& path, std::string_view part,
                               const FrameLayout& found, const FrameLayout& first) {
  if (found == first) return;
  throw Error(
      "{}: {} is {}x{} at {} bits, but the first frame is {}x{} at {} bits. All frames of a clip "
      "must have one size and depth",
      path.native(), part, found.width, found.height, found.bits, first.width, first.height,
      first.bits);
}

}  // namespace camtrig
