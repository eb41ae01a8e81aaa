#pragma once

#include <vector>

#include "capture/sim/backdrop.hpp"
#include "capture/sim/scene.hpp"
#include "capture/sim/shape.hpp"

namespace camtrig::sim {

/// Something that a happening puts into a frame: what it covers becomes factor x value + glow.
struct Figure {
  Shape shape;
  double factor = 1;
  double glow = 0;
  /// If present it is opaque, and lit like a backdrop of `factor` times this level.
  std::optional<double> ground;
};

/// Replaces `figures` with those of a frame whose picture is moved by `shake`.
void stage_happenings(const Scene& scene, const Backdrop& backdrop, FrameNumber frame, Point shake,
                      std::vector<Figure>& figures);

}  // namespace camtrig::sim
