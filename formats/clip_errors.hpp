#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

/// For a file that is of no format we read. `cause` follows its name: "is empty".
inline Error not_a_clip(const std::filesystem::path& path, std::string_view cause) {
  return Error(
      "{} {}. camtrig reads .cine, .mraw, .seq and .h5 files, TIFF stacks, images and folders of "
      "them (TIFF, PNG, JPEG, BMP, PGM), and video through ffmpeg (AVI, MP4, MOV, MKV and others)",
      path.native(), cause);
}

inline Error damaged(const std::filesystem::path& path, std::string_view cause) {
  return Error("{} is truncated or damaged: {}. Use a whole copy of the file", path.native(),
               cause);
}

/// "3 of its 15 frames are missing".
inline std::string missing_text(std::int64_t whole, std::int64_t listed) {
  return fmt::format("{} of its {} frames {} missing", listed - whole, listed,
                     listed - whole == 1 ? "is" : "are");
}

/// For a file that ends after `whole` of the frames that it lists.
inline Error cut_short(const std::filesystem::path& path, std::int64_t whole, std::int64_t listed) {
  return damaged(path, fmt::format("it ends after {} whole frame{}, so {}", whole,
                                   whole == 1 ? "" : "s", missing_text(whole, listed)));
}

/// Refuses a file that holds no whole frame or lists an absurd number, before anyone allocates.
inline void expect_frames(const std::filesystem::path& path, std::int64_t whole,
                          std::int64_t listed) {
  if (listed < 1 || listed > INT32_MAX)
    throw damaged(path, fmt::format("its header lists {} frames", listed));
  if (whole == 0) throw cut_short(path, 0, listed);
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
