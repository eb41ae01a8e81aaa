#pragma once

#include <cmath>
#include <opencv2/core.hpp>

namespace camtrig::test {

/// Waves, patches with sharp edges, and noise.
inline cv::Mat scene(cv::Size size, int bits, int seed) {
  cv::RNG random(seed);
  cv::Mat_<float> light(size);
  const double noise = random.uniform(0.0, 0.04);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      light(y, x) =
          0.45 + 0.3 * std::sin(x / 23.0 + seed) * std::cos(y / 17.0) + random.gaussian(noise);
  for (int patch = 0; patch < 4 + size.area() / 5000; ++patch) {
    const cv::Rect place(random(size.width), random(size.height), 1 + random(30), 1 + random(30));
    light(place & cv::Rect({}, size)) += random.uniform(-0.6, 0.6);
  }
  cv::Mat levels;
  cv::Mat(cv::min(light, 1)).convertTo(levels, bits > 8 ? CV_16U : CV_8U, (1 << bits) - 1);
  return levels;
}

}  // namespace camtrig::test
