#pragma once

#include <cstddef>
#include <filesystem>

#include "core/frame_layout.hpp"

namespace camtrig {

/// Decodes a PNG of 1 or 3 `channels` of 8 or 16 bits, not interlaced, to grey. That is what
/// cameras' programs write, and libpng takes twice as long. False if the file has any fault or is
/// huge, which leaves it to libpng.
bool read_plain_png(const std::filesystem::path& path, const FrameLayout& layout, int channels,
                    std::byte* pixels);

}  // namespace camtrig
