#pragma once

#include <span>
#include <vector>

#include "capture/sim/scene.hpp"

namespace camtrig::sim {

/// A scene's lamps. Keeps a reference to the scene.
class Lighting {
 public:
  /// A place gets `everywhere` (1 + `second_lamp` x that lamp's reach there).
  struct Gain {
    double everywhere = 1;
    double second_lamp = 0;
  };

  explicit Lighting(const Scene& scene);

  /// The light on row `y`. It is the same for all rows of a frame unless the shutter rolls.
  Gain gain(FrameNumber frame, int y) const;

  void apply(std::span<float> row, int y, Gain gain) const;

 private:
  const Scene& scene_;
  double flicker_phase_;  ///< Phases are in cycles.
  double second_lamp_phase_;
  double led_phase_;
  std::vector<float> column_reach_;  ///< The second lamp's reach is the product of these two.
  std::vector<float> row_reach_;
};

}  // namespace camtrig::sim
