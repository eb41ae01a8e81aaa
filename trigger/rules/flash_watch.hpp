#pragma once

#include <array>
#include <limits>

#include "trigger/score/background.hpp"

namespace camtrig {

/// The motion rule discounts the light, so a flash needs its own test: the gain shoots past the
/// peak of the last quiet epochs, or jumps further than it did then. Sees every frame, in order.
class FlashWatch {
 public:
  /// How far the light has left its habits, as a natural logarithm. A rise of up to `creep` of
  /// itself a frame is no flash, however far it goes.
  float excess(float gain, float creep);

  /// After `excess`, with the frame's final verdict and whether it ends an epoch.
  void note(bool is_true, EpochEnd end);

 private:
  struct Epoch {
    double gain_sum = 0;
    float peak = 0;
    float trough = std::numeric_limits<float>::max();
    std::array<float, 3> largest_jumps{};  ///< Descending. One flash makes two jumps.
  };

  EpochRecord record_{};
  Epoch epoch_;
  float previous_ = 1;
  float ceiling_ = 1;  ///< The usual peak, or as far above it as the light has crept.
  float usual_peak_ = 1;
  float usual_jump_ = 1;
};

}  // namespace camtrig
