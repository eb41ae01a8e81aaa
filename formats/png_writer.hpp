#pragma once

#include <cstddef>
#include <filesystem>

#include "core/frame_layout.hpp"

// `path` must not exist. Every failure is an Error.
namespace camtrig {

/// Saves a frame of bytes or words as 8- or 16-bit grey, with its values as they are.
void write_png(const std::filesystem::path& path, const FrameLayout& layout,
               const std::byte* pixels);

/// Saves unpadded rows of red, green and blue bytes.
void write_rgb_png(const std::filesystem::path& path, int width, int height, const std::byte* rgb);

}  // namespace camtrig
