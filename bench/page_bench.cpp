// Frames lost by the real daemon with no viewer and with five, each of which asks over the
// WebSocket for what the page does. Arguments are further lines of its settings.

#include <future>
#include <iostream>
#include <list>
#include <thread>

#include "tests/page/viewer.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto duration = 8s;
constexpr int previews_a_second = 30;
constexpr int previews_a_histogram = 6;

struct Trial {
  int width;
  int height;
  int fps;
};

/// Returns how many previews came.
int watch(const Served& daemon, Clock::time_point start) {
  Viewer viewer(daemon);
  viewer.send("subscribe {events: true status: true readings: true interval_seconds: 0.1}");
  int previews = 0;
  for (auto due = start; Clock::now() < start + duration; ++previews) {
    if (previews % previews_a_histogram == 0) viewer.send("histogram {rule: 'histogram'}");
    v1::Reply reply = viewer.ask("preview {max_side: 1280}");
    for (; !reply.has_preview(); reply = viewer.receive())
      if (reply.has_error()) throw Error("{}", reply.error().message());
    std::this_thread::sleep_until(due += Clock::duration(1s) / previews_a_second);
  }
  return previews;
}

std::string measure(const Served& daemon, int viewers) {
  const auto status = [&] { return daemon.ask({"status"}).at("cameras").at(0); };
  const json before = status();
  const Clock::time_point start = Clock::now();
  std::list<std::future<int>> watching;
  for (int i = 0; i < viewers; ++i)
    watching.push_back(std::async(std::launch::async, watch, std::cref(daemon), start));
  std::this_thread::sleep_for(duration);
  const json after = status();
  double previews = 0;
  for (std::future<int>& viewer : watching) previews += viewer.get();
  const auto more = [&](const char* key) {
    return after.at(key).get<int>() - before.at(key).get<int>();
  };
  return fmt::format("{} | {:.1f} | {} | {}", viewers,
                     previews / std::max(viewers, 1) / duration.count(), more("frames"),
                     more("lost"));
}

void run_trial(const Trial& trial, const Words& more_settings) {
  Served daemon;
  // A clip, since simulating so many frames would take a core.
  const std::string size =
      fmt::format("sim={{width={},height={},frames=40}}", trial.width, trial.height);
  const json scan =
      answer({"scan", "sim:still", "--out", daemon.dir / "clip"}, {always_true, size});
  std::string settings = fmt::format(
      "source = 'file:{}'\nloop = true\nfps = {}\nrule.motion = {{}}\nrule.histogram = {{}}\n",
      scan.at("events").at(0).at("path").get<std::string>(), trial.fps);
  for (const std::string& line : more_settings) settings += line + '\n';
  daemon.start(settings);
  daemon.await_state("armed");
  for (const int viewers : {0, 5})
    fmt::print("| {}x{} at {} fps | {} |\n", trial.width, trial.height, trial.fps,
               measure(daemon, viewers));
}

}  // namespace
}  // namespace camtrig::test

int main(int count, char** arguments) try {
  using namespace camtrig::test;
  fmt::print("| camera | viewers | previews a second, each | frames analysed | lost |\n");
  for (const Trial& trial : {Trial{256, 256, 5000}, {1920, 1080, 100}})
    run_trial(trial, {arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
