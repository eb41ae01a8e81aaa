#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

#include "formats/raw_frames.hpp"

namespace camtrig {

/// What a Photron .cih or .cihx says of the .mraw beside it.
struct PhotronHeader : RawFormat {
  std::int64_t frames = 0;
  std::optional<double> fps;  ///< Of the frames that were saved.
  std::chrono::nanoseconds exposure{};
};

/// Throws Error.
PhotronHeader read_photron_header(const std::filesystem::path& path);

}  // namespace camtrig
