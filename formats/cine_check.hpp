#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "core/frame.hpp"

namespace camtrig {

struct CineCheck {
  std::string checksum;            ///< As `CineWriter::finish` returned it.
  std::vector<FrameRange> stored;  ///< By the numbers that the frames had at their source.
};

/// Reads all of one of our recordings. Throws Error if it is damaged, or not ours.
CineCheck check_cine(const std::filesystem::path& path);

/// Finishes a recording whose writing was cut off or disturbed: reads it from the disk, and lists
/// the frames that pass their checksums, if any do. It can itself be cut off, and run again.
/// `span` replaces the one in the header.
CineCheck mend_cine(const File& file, FrameNumber trigger, std::optional<FrameRange> span = {});

}  // namespace camtrig
