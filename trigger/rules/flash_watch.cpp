#include "trigger/rules/flash_watch.hpp"

#include <algorithm>
#include <cmath>

namespace camtrig {

float FlashWatch::excess(float gain) {
  const float jump = std::max(gain, previous_) / std::min(gain, previous_);
  previous_ = gain;
  ++record_.frames;
  epoch_.gain_sum += gain;
  epoch_.peak = std::max(epoch_.peak, gain);
  float smaller = jump;
  for (float& larger : epoch_.largest_jumps)
    if (smaller > larger) std::swap(smaller, larger);
  return std::log(std::max({gain / usual_peak_, jump / usual_jump_, 1.F}));
}

void FlashWatch::note(bool is_true, EpochEnd end) {
  record_.was_true |= static_cast<int>(is_true);
  if (end == EpochEnd::none) return;
  const Renewal renewal = record_.renewal(end);
  if (renewal != Renewal::keep) {
    // The background has just been rescaled to this epoch's light, and gains with it.
    const auto mean = static_cast<float>(epoch_.gain_sum / record_.frames);
    previous_ /= mean;
    if (renewal != Renewal::patch) {
      usual_peak_ = epoch_.peak / mean;
      usual_jump_ = epoch_.largest_jumps.back();
    }
  }
  record_.close(renewal, 0);
  epoch_ = {};
}

}  // namespace camtrig
