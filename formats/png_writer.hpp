#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

#include "core/frame_layout.hpp"

// `path` must not exist. Every failure is an Error.
namespace camtrig {

/// Saves an image that need not be in memory: `row` is asked for each from the top down. Samples
/// have 8 or 16 bits, and a pixel has 1 (grey) or 3 (red, green, blue).
void write_png_rows(const std::filesystem::path& path, int width, int height, int sample_bits,
                    int channels, const std::function<const std::byte*(int y)>& row);

/// Saves a frame of bytes or words as 8- or 16-bit grey, with its values as they are.
void write_png(const std::filesystem::path& path, const FrameLayout& layout,
               const std::byte* pixels);

}  // namespace camtrig
