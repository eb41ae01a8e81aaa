// usage: kill_bench [KILLS]
// Kills the daemon at random moments while it records, and checks each recovery.

#include "tests/faults/kills.hpp"

int main(int count, char** words) try {
  using namespace camtrig::test;
  const int kills = count > 1 ? std::stoi(words[1]) : 200;
  std::mt19937 random(1);
  KillTally tally;
  for (int kill = 0; kill < kills; ++kill) kill_at_random(random, tally);
  fmt::print(
      "{} kills, and no file broken. {} recordings were final, {} were recovered with all their {} "
      "written frames, and {} events had no frame written yet.\n",
      kills, tally.final_before, tally.recovered, tally.frames_recovered, tally.without_frames);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
