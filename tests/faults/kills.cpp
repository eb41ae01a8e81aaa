#include "tests/faults/kills.hpp"

#include <map>
#include <regex>
#include <thread>

namespace camtrig::test {
namespace {

namespace fs = std::filesystem;

void require(bool holds, std::string_view what, FrameNumber event) {
  if (!holds) throw Error("the event at frame {} {}", event, what);
}

/// By each event's frame, and without our reader: a file grows only by what has been written.
std::map<FrameNumber, std::int64_t> whole_frames_in_parts(const Station& station) {
  std::map<FrameNumber, std::int64_t> counts;
  for (const fs::path& part : files_in(station.out, ".cine.part")) {
    const std::string name = part.filename();
    const std::string bytes = read_file(part);
    const std::size_t first = std::min(bytes.find("CTRG") - 4, bytes.size());
    counts[std::stoll(name.substr(name.rfind("_f") + 2))] =
        static_cast<std::int64_t>((bytes.size() - first) / (48 + station.clip.layout.bytes()));
  }
  return counts;
}

}  // namespace

void check_recovery(Station& station, KillTally& tally) {
  const std::vector<json> before = audit(station.out, station.clip);
  const auto written = whole_frames_in_parts(station);
  const std::string log = station.restart();
  if (!files_in(station.out, ".part").empty()) throw Error("a part is left: {}", log);
  const std::vector<json> after = audit(station.out, station.clip);
  if (files_in(station.out, ".json").size() != after.size()) throw Error("a sidecar is alone");

  std::map<FrameNumber, json> by_frame;
  for (const json& sidecar : after)
    require(by_frame.emplace(sidecar.at("frame"), sidecar).second, "is doubled",
            sidecar.at("frame"));
  for (const json& sidecar : before)
    require(by_frame[sidecar.at("frame")] == sidecar, "was changed", sidecar.at("frame"));
  tally.final_before += std::ssize(before);
  for (const auto& [frame, count] : written) {
    require(log.find(fmt::format("at frame {} of an earlier run", frame)) != std::string::npos,
            "is not in the log", frame);
    require(by_frame.contains(frame) == (count > 0), "was not recovered", frame);
    ++(count > 0 ? tally.recovered : tally.without_frames);
    if (count == 0) continue;
    require(by_frame[frame].at("stored") == count, "lacks frames that were written", frame);
    tally.frames_recovered += count;
  }
}

void kill_at_random(std::mt19937& random, KillTally& tally) {
  Station station({.sparks = {5, 12, 13, 14, 40, 47, 70, 90}});
  station.start({"fps=2000", "pre=10", fmt::format("post={}", 10 + random() % 80),
                 // A small ring is crowded, and so takes the other way through the recorder.
                 fmt::format("ring={}", random() % 2 == 0 ? 500 : 5000)});
  std::this_thread::sleep_for(std::chrono::microseconds(random() % 200'000));
  const std::string log = station.stop(SIGKILL).err;
  const std::regex saved("saved as (.*)\n");
  for (std::sregex_iterator told(log.begin(), log.end(), saved); told != std::sregex_iterator();
       ++told)
    if (!fs::exists(told->str(1))) throw Error("{} was announced, and is not there", told->str(1));
  check_recovery(station, tally);
}

}  // namespace camtrig::test
