#include "tests/faults/station.hpp"

#include <regex>
#include <thread>

namespace camtrig::test {

void await(std::string_view what, const std::function<bool()>& holds) {
  using namespace std::chrono_literals;
  for (const auto deadline = std::chrono::steady_clock::now() + 1min; !holds();) {
    if (std::chrono::steady_clock::now() > deadline) throw Error("waited in vain for {}", what);
    std::this_thread::sleep_for(50ms);
  }
}

Station::Station(SparkClip played) : clip(std::move(played)) { clip.save(dir / "clip.cine"); }

Words Station::command(const char* name, const Words& settings, const Words& environment) const {
  Words all{"source=file:" + (dir / "clip.cine").string(),
            "recording.dir=" + out.string(),
            "backend=cpu",
            "threads=1",
            "loop=true",
            "fps=500",
            "pre=20",
            "post=30",
            "ring=3000",
            spark_rule};
  all.insert(all.end(), settings.begin(), settings.end());
  Words words = camtrig({name, "--json"}, all);
  words.insert(words.begin(), environment.begin(), environment.end());
  words.insert(words.begin(), "env");
  return words;
}

void Station::start(const Words& settings, const Words& environment) {
  const std::string log =
      daemon.emplace(command("serve", settings, environment)).await_log(", armed");
  std::smatch listening;
  std::regex_search(log, listening, std::regex(R"(listening on (\S+:\d+))"));
  address_ = listening.str(1);
}

Outcome Station::stop(int signal) {
  daemon->signal(signal);
  return daemon->finish();
}

std::string Station::restart() {
  start({"rule.spark.above=254"});
  const Outcome outcome = stop();
  if (outcome.status != 0) throw Error("the restart failed: {}", outcome.err);
  return outcome.err;
}

json Station::ask(Words arguments) const {
  arguments.insert(arguments.end(), {"--server", address_});
  return answer(arguments);
}

void Station::await_alarm(const std::string& name, bool raised) const {
  await(name, [&] {
    const json alarms = camera().at("alarms");
    return (std::ranges::count(alarms.get<Words>(), name) > 0) == raised;
  });
}

void Station::await_frames(std::int64_t count) const {
  await("frames", [&] { return camera().at("frames") >= count; });
}

std::vector<json> Station::await_recordings(const std::filesystem::path& in,
                                            std::size_t count) const {
  await("recordings", [&] { return files_in(in, ".cine").size() >= count; });
  return audit(in, clip);
}

}  // namespace camtrig::test
