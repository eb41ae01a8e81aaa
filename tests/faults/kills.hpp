#pragma once

#include <cstdint>
#include <random>

#include "tests/faults/station.hpp"

namespace camtrig::test {

struct KillTally {
  std::int64_t final_before = 0;  ///< Recordings that had their names at the kill.
  std::int64_t recovered = 0;
  std::int64_t frames_recovered = 0;
  std::int64_t without_frames = 0;  ///< Events of which no frame had been written.
};

/// Restarts a station whose program has been killed. Throws Error if a file under a final name is
/// broken before or after, a whole frame that was in a part is not recovered, or a part is left.
void check_recovery(Station& station, KillTally& tally);

/// Kills a daemon that is always recording at a random moment, and checks its recovery.
void kill_at_random(std::mt19937& random, KillTally& tally);

}  // namespace camtrig::test
