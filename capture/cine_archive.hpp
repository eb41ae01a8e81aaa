#pragma once

#include <filesystem>
#include <memory>

#include "capture/archive.hpp"

namespace camtrig {

/// Creates `dir`, and throws Error if it cannot be written to.
void prepare_recording_dir(const std::filesystem::path& dir);

/// Saves each event as NAME.cine beside NAME.json. Until both are whole and on the disk their names
/// end in ".part", and no file is ever replaced. Prepares `dir` at once.
std::unique_ptr<Archive> open_cine_archive(const std::filesystem::path& dir,
                                           const FrameLayout& layout, double fps);

}  // namespace camtrig
