// The real daemon at 5,000 fps, with 100 subscribers of which one has stalled, under 1,000 changes
// a second. Arguments are further lines of its settings, such as "backend = 'gpu'".

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>

#include "tests/control/served.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int subscribers = 100;
constexpr int changes = 20'000;
constexpr auto time_between_changes = 1ms;

void measure(const Words& more_settings) {
  Served daemon;
  // A clip, since simulating so many frames would take a core.
  const std::string clip =
      answer({"scan", "sim:still", "--out", daemon.dir / "clip"}, {always_true, "sim.frames=500"})
          .at("events")
          .at(0)
          .at("path");
  std::string settings = fmt::format(
      "source = 'file:{}'\nloop = true\nfps = 5000\nrule.motion = {{}}\nrule.histogram = "
      "{{}}\nrule.brightness.above = 250\n",
      clip);
  for (const std::string& line : more_settings) settings += line + '\n';
  daemon.start(settings);
  const json before = daemon.await_state("armed");

  const std::string all =
      "subscribe {events: true journal: true status: true readings: true histograms: true}";
  const Wire stalled(daemon.port, 1024);
  stalled.send(Wire::request(all));
  std::atomic<std::int64_t> updates = 0;
  std::list<std::jthread> readers;
  for (int i = 1; i < subscribers; ++i)
    readers.emplace_back([&] {
      const Wire wire(daemon.port);
      wire.send(Wire::request(all));
      while (wire.receive()) ++updates;
    });

  const Wire wire(daemon.port);
  std::vector<double> microseconds;
  int refused = 0;
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < changes; ++i) {
    const v1::Request request = Wire::request(
        i % 2 == 0
            ? fmt::format("set {{assign: 'rule.motion.sensitivity={}'}}", 0.5 + i % 50 / 100.0)
            : fmt::format("set {{assign: 'rule.brightness.above={}'}}", 248 + i % 7));
    std::this_thread::sleep_until(start + i * time_between_changes);
    const Clock::time_point sent = Clock::now();
    wire.send(request);
    refused += !wire.receive().value().has_applied();
    microseconds.push_back(std::chrono::duration<double, std::micro>(Clock::now() - sent).count());
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  const json after = json::parse(daemon.stop(SIGTERM).out).at("cameras").at(0);

  std::ranges::sort(microseconds);
  fmt::print(
      "{}: {:.0f} fps, {} lost; {:.0f} changes a second, {} refused; set p50 {:.0f} us, p99 {:.0f} "
      "us; {:.0f} updates a second\n",
      after.at("backend").get<std::string>(),
      (after.at("frames").get<double>() - before.at("frames").get<double>()) / seconds,
      after.at("lost").dump(), changes / seconds, refused, microseconds[changes / 2],
      microseconds[changes * 99 / 100], static_cast<double>(updates) / seconds);
}

}  // namespace
}  // namespace camtrig::test

int main(int argc, char** argv) {
  try {
    camtrig::test::measure({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
