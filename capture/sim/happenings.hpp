#pragma once

#include <vector>

#include "capture/sim/scene.hpp"
#include "capture/sim/shape.hpp"

namespace camtrig::sim {

/// Something that a happening puts into a frame: what it covers becomes factor x value + glow.
struct Figure {
  Shape shape;
  double factor = 1;
  double glow = 0;
};

/// Replaces `figures` with those of a frame whose picture is moved by `shake`.
void stage_happenings(const Scene& scene, FrameNumber frame, Point shake,
                      std::vector<Figure>& figures);

}  // namespace camtrig::sim
