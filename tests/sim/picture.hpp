#pragma once

#include <vector>

#include "capture/sim/simulator.hpp"

namespace camtrig::test {

/// A frame's pixels as shares of full scale.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<double> values;

  double at(int x, int y) const { return values[y * width + x]; }
  double mean(const Region& region) const;
  double mean() const { return mean({0, 0, width, height}); }
  bool operator==(const Picture&) const = default;
};

Picture picture(Simulator& simulator, FrameNumber frame);
Picture picture(const Scene& scene, FrameNumber frame);

/// A small 16-bit scene without noise, in which effects can be measured exactly.
Scene clean_scene(int width = 48, int height = 32);

/// The smallest region that holds all pixels that differ.
Region changed_region(const Picture& a, const Picture& b);

}  // namespace camtrig::test
