#include "trigger/rules/flash_watch.hpp"

#include <algorithm>
#include <cmath>

namespace camtrig {
namespace {

/// Of two gains, softened so that noise in the dark makes no great ratio.
float ratio(float a, float b) {
  constexpr float dusk = 0.1F;
  return (a + dusk) / (b + dusk);
}

}  // namespace

float FlashWatch::excess(float gain, float creep) {
  const float jump = ratio(std::max(gain, previous_), std::min(gain, previous_));
  const float overshoot = ratio(gain, ceiling_);
  previous_ = gain;
  ceiling_ = std::clamp(gain, ceiling_, ceiling_ * (1 + creep));
  ++record_.frames;
  epoch_.gain_sum += gain;
  epoch_.peak = std::max(epoch_.peak, gain);
  epoch_.trough = std::min(epoch_.trough, gain);
  float smaller = jump;
  for (float& larger : epoch_.largest_jumps)
    if (smaller > larger) std::swap(smaller, larger);
  return std::log(std::max({overshoot, jump / usual_jump_, 1.F}));
}

void FlashWatch::note(bool is_true, EpochEnd end) {
  record_.was_true |= static_cast<int>(is_true);
  if (end == EpochEnd::none) return;
  const Renewal renewal = record_.renewal(end);
  if (renewal != Renewal::keep) {
    // The background has just been rescaled to this epoch's light, and gains with it.
    const auto mean = static_cast<float>(epoch_.gain_sum / record_.frames);
    previous_ /= mean;
    if (renewal == Renewal::patch) {
      ceiling_ = std::max(ceiling_ / mean, usual_peak_);
    } else {
      // Aliased flicker may not show its worst in every epoch. If it is deep, a lamp is being
      // switched, and may go from one end of its range to the other between any two frames.
      constexpr float deep = 2;
      const float range = ratio(epoch_.peak, epoch_.trough);
      const float jump = range > deep ? range : epoch_.largest_jumps.back();
      const float memory = renewal == Renewal::blend ? 0.9F : 0;
      ceiling_ = usual_peak_ = epoch_.peak / mean;
      usual_jump_ = std::max(jump, std::pow(usual_jump_, memory));
    }
  }
  record_.close(renewal, 0);
  epoch_ = {};
}

}  // namespace camtrig
