#include "capture/sim/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "capture/sim/random.hpp"
#include "core/vectors.hpp"

namespace camtrig::sim {
namespace {

using std::numbers::pi;

/// A bell curve over `count` pixels; its peak and width are shares of them.
std::vector<float> bell(int count, double peak, double width) {
  std::vector<float> curve(count);
  for (int i = 0; i < count; ++i)
    curve[i] = std::exp(-std::pow((1.0 * i / count - peak) / width, 2));
  return curve;
}

double swing(const Flicker& flicker, double seconds, double phase) {
  return flicker.depth * std::sin(2 * pi * (flicker.hz * seconds + phase));
}

/// The share of the time that an LED is on during `length` of its cycles from `start`.
double share_on(const Led& led, double start, double length) {
  const auto on_until = [&](double cycles) {
    const double whole = std::floor(cycles);
    return whole * led.duty + std::min(cycles - whole, led.duty);
  };
  start -= std::floor(start);
  return std::clamp((on_until(start + length) - on_until(start)) / length, 0.0, 1.0);
}

void light(std::span<float> row, float everywhere, float lamp, const float* reach) {
  for (std::size_t x = 0; x < row.size(); ++x) row[x] *= everywhere + lamp * reach[x];
}

}  // namespace

Lighting::Lighting(const Scene& scene) : scene_(scene) {
  Random random(scene.seed, Use::light);
  flicker_phase_ = random.uniform();
  second_lamp_phase_ = random.uniform();
  led_phase_ = random.uniform();
  column_reach_ = bell(scene.width, 0, 0.6);
  row_reach_ = bell(scene.height, random.uniform(0.2, 0.8), 1);
}

Lighting::Gain Lighting::gain(FrameNumber frame, int y) const {
  const double seconds = (frame + scene_.rolling_shutter * y / scene_.height) / scene_.fps;
  Gain gain;
  if (scene_.flicker) gain.everywhere *= 1 + swing(*scene_.flicker, seconds, flicker_phase_);
  if (scene_.second_lamp)
    gain.second_lamp = swing(*scene_.second_lamp, seconds, second_lamp_phase_);
  if (const auto& led = scene_.led) {
    const double exposed_cycles = led->hz * scene_.exposure / scene_.fps;
    const double on = share_on(*led, led->hz * seconds + led_phase_, exposed_cycles);
    gain.everywhere *= 1 - led->depth * (1 - on);
  }
  if (const auto& drift = scene_.drift)
    gain.everywhere *= 1 + drift->change * (1 - std::cos(pi * frame / drift->frames)) / 2;
  for (const Step& step : scene_.steps)
    if (frame >= step.frame) gain.everywhere *= step.factor;
  return gain;
}

void Lighting::apply(std::span<float> row, int y, Gain gain) const {
  const auto everywhere = static_cast<float>(gain.everywhere);
  const auto lamp = static_cast<float>(gain.everywhere * gain.second_lamp * row_reach_[y]);
  vectorised([&] { light(row, everywhere, lamp, column_reach_.data()); });
}

}  // namespace camtrig::sim
