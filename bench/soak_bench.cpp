// usage: soak_bench [MINUTES]
// Runs the daemon with events at known frames while its settings change. Checks and then deletes
// each recording, accounts for every frame and event, and watches memory, files and threads.

#include <unistd.h>
#include <fstream>
#include <random>
#include <set>
#include <thread>

#include "tests/faults/station.hpp"

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Tally {
  std::set<FrameNumber> events;
  std::int64_t incomplete = 0;
  std::int64_t frames = 0;
  int changes = 0;
};

void check_and_delete_recordings(const Station& station, Tally& tally) {
  for (fs::path recording : files_in(station.out, ".cine")) {
    const json sidecar = audit_recording(recording, station.clip);
    if (!tally.events.insert(sidecar.at("frame").get<FrameNumber>()).second)
      throw Error("{} repeats an event", recording.native());
    if (sidecar.at("complete") == false && sidecar.at("end_reason") != "shutdown")
      ++tally.incomplete;
    tally.frames += sidecar.at("stored").get<std::int64_t>();
    fs::remove(recording);
    fs::remove(recording.replace_extension(".json"));
  }
}

/// None moves an event. Some keep the analyser, and some make a new one.
std::string some_change(std::mt19937& random) {
  switch (random() % 5) {
    case 0: return fmt::format("pre={}", random() % 60);
    case 1: return fmt::format("post={}", random() % 60);
    case 2: return fmt::format("extend={}", random() % 2 == 0);
    case 3: return fmt::format("rule.spark.above={}", 100 + random() % 100);
    default: return fmt::format("rule.motion.region=[0,0,{},64]", 32 + random() % 96);
  }
}

/// Of this program's only child.
std::string daemons_resources() {
  std::string child;
  std::ifstream("/proc/thread-self/children") >> child;
  const fs::path process = fs::path("/proc") / child;
  std::int64_t pages = 0;
  std::ifstream(process / "statm") >> pages >> pages;
  return fmt::format("{:.1f} MB resident, {} open files, {} threads",
                     static_cast<double>(pages * getpagesize()) / 1e6,
                     files_in(process / "fd", "").size(), files_in(process / "task", "").size());
}

bool soak(std::chrono::minutes length) {
  Station station({.frames = 997, .sparks = {100, 130, 500, 900}});
  // With `lag`, the history already has the frames that a longer `pre` asks for.
  station.start({"fps=1000", "lag=60", "rule.motion.action=alarm"});
  std::mt19937 random(1);
  Tally tally;
  for (std::chrono::minutes passed = 1min; passed <= length; ++passed) {
    for (const auto end = Clock::now() + 1min; Clock::now() < end; ++tally.changes) {
      std::this_thread::sleep_for(1s);
      station.ask({"set", some_change(random)});
      check_and_delete_recordings(station, tally);
    }
    fmt::print("{:3} min: {} recordings, {}\n", passed.count(), tally.events.size(),
               daemons_resources());
    std::fflush(stdout);
  }
  const Outcome outcome = station.stop();
  check_and_delete_recordings(station, tally);

  const json camera = json::parse(outcome.out).at("cameras").at(0);
  const FrameNumber end = camera.at("next_frame");
  std::set<FrameNumber> sparks;
  for (FrameNumber frame = 0; frame < end; ++frame)
    if (station.clip.sparks_at(frame)) sparks.insert(frame);
  fmt::print(
      "Of {} frames, {} were analysed and {} lost. {} changes of settings. Of {} sparks, {} were "
      "recorded, {} of them incomplete; {} recorded frames were checked.\n",
      end, camera.at("frames").dump(), camera.at("lost").dump(), tally.changes, sparks.size(),
      tally.events.size(), tally.incomplete, tally.frames);
  return outcome.status == 0 && camera.at("frames") == end && tally.events == sparks &&
         tally.incomplete == 0 && files_in(station.out, ".part").empty();
}

}  // namespace
}  // namespace camtrig::test

int main(int count, char** words) try {
  if (camtrig::test::soak(std::chrono::minutes(count > 1 ? std::stoi(words[1]) : 30))) return 0;
  throw camtrig::Error("a frame or an event was lost");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
