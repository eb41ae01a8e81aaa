#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace camtrig {

/// The files of a folder that are its frames.
struct FolderListing {
  std::string format;              ///< As in ClipInfo.
  std::vector<std::string> names;  ///< In natural order. There is at least one.
};

/// Goes by names alone. Throws Error if there are no images, or it is not clear which are frames.
FolderListing list_frames(const std::filesystem::path& folder);

}  // namespace camtrig
