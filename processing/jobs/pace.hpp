#pragma once

#include <algorithm>
#include <chrono>

namespace camtrig::jobs {

/// How long to pause before the next look at something that began `since`. A short job's end is
/// then seen at once, and a long job costs next to nothing.
inline std::chrono::nanoseconds pause_for(std::chrono::steady_clock::time_point since) {
  using namespace std::chrono_literals;
  return std::clamp<std::chrono::nanoseconds>((std::chrono::steady_clock::now() - since) / 16, 2ms,
                                              100ms);
}

}  // namespace camtrig::jobs
