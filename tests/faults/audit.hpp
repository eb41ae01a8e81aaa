#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/faults/spark_clip.hpp"

namespace camtrig::test {

/// The files directly in `dir` whose names end so, in order.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& dir,
                                            std::string_view ending);

/// Returns a recording's sidecar, with the number of frames in the file added as "stored". Throws
/// Error unless each frame from `first` to `last` is either the clip's to the bit, or listed as
/// missing, and the checksums agree.
nlohmann::json audit_recording(const std::filesystem::path& recording, const SparkClip& clip);

/// The same for every recording under a final name, in the order of their events.
std::vector<nlohmann::json> audit(const std::filesystem::path& dir, const SparkClip& clip);

}  // namespace camtrig::test
