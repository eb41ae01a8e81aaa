// Runs the motion rule on small frames in which nothing happens, and extrapolates the tail of its
// score to a month of large ones.
//
//     motion_false_alarm_bench [SCENE [FRAMES [SEED]]]

#include <fmt/format.h>

#include <boost/math/statistics/linear_regression.hpp>
#include <cmath>
#include <numeric>

#include "capture/sim/named_scenes.hpp"
#include "capture/sim/simulator.hpp"
#include "tests/motion/rig.hpp"

namespace camtrig {
namespace {

constexpr int side = 64;
constexpr double fps = 5000;
constexpr int steps = 200;  ///< Of the score, up to the threshold.

/// The chance that a frame's score reaches 1, if the tail goes on like a normal distribution's:
/// then ln(s P(score > s)) is linear in s².
double chance_of_firing(const std::vector<std::int64_t>& frames_at) {
  const double frames = std::reduce(frames_at.begin(), frames_at.end());
  std::vector<double> squares;
  std::vector<double> logarithms;
  double above = 0;
  for (int step = steps; step > 0; --step) {
    above += frames_at[step];
    if (above < 20 || above > frames / 2000) continue;
    const double score = 1.0 * step / steps;
    squares.push_back(score * score);
    logarithms.push_back(std::log(score * above / frames));
  }
  if (squares.size() < 3) throw Error("too few frames to see the tail: give a million or more");
  const auto [intercept, slope] =
      boost::math::statistics::simple_ordinary_least_squares(squares, logarithms);
  return std::exp(intercept + slope);
}

void run(const std::string& name, std::int64_t frames, std::uint64_t seed) {
  Simulator simulator(named_scene(
      name, {.width = side, .height = side, .fps = fps, .seed = seed, .endless = true}));
  std::array<Slot, 16> slots{};
  std::iota(slots.begin(), slots.end(), 0);
  test::Rig rig(simulator.info().layout, fps, {.batch = slots.size()}, slots.size());

  std::vector<std::int64_t> frames_at(steps + 1);
  float peak = 0;
  for (std::int64_t left = frames; left > 0;) {
    const std::span batch = std::span(slots).first(std::min<std::int64_t>(rig.room(), left));
    for (const Slot slot : batch) simulator.read(rig.pixels(slot));
    for (const Finding& finding : rig.judge(batch)) {
      ++frames_at[std::min(finding.score, 1.F) * steps];
      peak = std::max(peak, finding.score);
    }
    left -= std::ssize(batch);
  }
  fmt::print("{}: {} false alarms in {} frames of {}x{}; highest score {:.2f}\n", name,
             rig.events().size(), frames, side, side, peak);
  constexpr double small_frames_a_month = 30 * 86400 * fps * (1280 * 1024) / (side * side);
  fmt::print("estimated false alarms a month at 1280x1024 and {} fps: {:.2g}\n", fps,
             small_frames_a_month * chance_of_firing(frames_at));
}

}  // namespace
}  // namespace camtrig

int main(int count, char** words) try {
  camtrig::run(count > 1 ? words[1] : "flicker", count > 2 ? std::stoll(words[2]) : 10'000'000,
               count > 3 ? std::stoull(words[3]) : 1);
} catch (const std::exception& error) {
  std::fputs(fmt::format("{}\n", error.what()).c_str(), stderr);
  return 1;
}
