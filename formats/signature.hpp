#pragma once

#include <filesystem>

#include "formats/readers.hpp"

namespace camtrig {

/// The reader that a file's first bytes call for, or null if they are of none that camtrig decodes
/// itself. Throws Error unless `path` is a readable file with something in it.
Opener opener_for(const std::filesystem::path& path);

}  // namespace camtrig
