#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace camtrig::jobs {

/// The children of `ancestor`, theirs, and so on.
std::vector<pid_t> descendants(pid_t ancestor);

/// Bytes that they hold, in memory or in swap, and that no file backs.
std::int64_t memory_of(const std::vector<pid_t>& processes);

}  // namespace camtrig::jobs
