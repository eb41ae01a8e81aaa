#pragma once

#include <filesystem>

namespace camtrig::jobs {

/// The whole work of `camtrig supervise FOLDER`, which a runner starts for each attempt: runs the
/// order in FOLDER within its limits, never beside another attempt of that job, and writes how it
/// ended. It needs no daemon. After SIGTERM, or once the order is withdrawn, it stops the stage and
/// writes no ending unless that was done.
void supervise(const std::filesystem::path& folder);

}  // namespace camtrig::jobs
