#pragma once

#include <span>
#include <vector>

#include "capture/sim/scene.hpp"
#include "capture/sim/shape.hpp"

namespace camtrig::sim {

/// How many columns, from the left, are clear of glare.
double clear_width(const Scene& scene);

/// How far shake moves the picture in a frame.
Point shake_offset(const Scene& scene, FrameNumber frame);

/// What stands still in a scene: a softly shaded wall, sharp-edged plain and grainy panels, glare.
class Backdrop {
 public:
  explicit Backdrop(const Scene& scene);

  /// Row `y` of the picture moved by `offset`, which is at most the scene's shake.
  void draw(std::span<float> row, int y, Point offset) const;
  double mean_under(const Shape& shape) const;

 private:
  int margin_;  ///< Pixels on each side that only shake brings into view.
  int stride_;
  std::vector<float> pixels_;
};

}  // namespace camtrig::sim
