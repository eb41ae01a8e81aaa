#pragma once

#include <cstdint>

namespace camtrig {

/// Bytes that can be had without swapping, within the limits of this process's control groups.
std::int64_t available_memory();

}  // namespace camtrig
