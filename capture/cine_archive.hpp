#pragma once

#include <filesystem>
#include <memory>

#include "capture/archive.hpp"

namespace camtrig {

/// Saves each event as NAME.cine beside NAME.json. Until both are whole and on the disk their names
/// end in ".part", and no file is ever replaced. Creates `dir`, and throws Error at once if it
/// cannot be written to.
std::unique_ptr<Archive> open_cine_archive(const std::filesystem::path& dir,
                                           const FrameLayout& layout, double fps);

}  // namespace camtrig
