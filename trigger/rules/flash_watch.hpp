#pragma once

#include <array>

#include "trigger/score/background.hpp"

namespace camtrig {

/// The motion rule discounts the light, so a flash needs its own test: the gain passes the peak of
/// the last quiet epoch, or jumps further than it did then. Sees every frame, in order.
class FlashWatch {
 public:
  /// How far the light has left its habits, as a natural logarithm.
  float excess(float gain);

  /// After `excess`, with the frame's final verdict and whether it ends an epoch.
  void note(bool is_true, EpochEnd end);

 private:
  struct Epoch {
    double gain_sum = 0;
    float peak = 0;
    std::array<float, 3> largest_jumps{};  ///< Descending. One flash makes two jumps.
  };

  EpochRecord record_{};
  Epoch epoch_;
  float previous_ = 1;
  float usual_peak_ = 1;
  float usual_jump_ = 1;
};

}  // namespace camtrig
