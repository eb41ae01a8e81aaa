#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "processing/image/operations.hpp"

namespace camtrig::image {

/// Whole weights that add up to 2^`bits`. They are the ones that OpenCV blurs samples of so many
/// bits with, so that a GPU gives its very results.
inline std::vector<std::uint32_t> gaussian_taps(const Gaussian& blur, int bits) {
  const std::vector<std::vector<double>> usual{{1},
                                               {1, 2, 1},
                                               {1, 4, 6, 4, 1},
                                               {2, 7, 14, 18, 14, 7, 2},
                                               {4, 13, 30, 51, 60, 51, 30, 13, 4}};
  const int radius = blur.size / 2;
  const double sigma = blur.sigma > 0 ? blur.sigma : 0.15 * blur.size + 0.35;
  std::vector<double> bell;
  for (int x = -radius; x <= radius; ++x) bell.push_back(std::exp(-x * x / (2 * sigma * sigma)));
  if (blur.sigma == 0 && radius < std::ssize(usual)) bell = usual[radius];
  const double scale = (1 << bits) / std::reduce(bell.begin(), bell.end());

  // Each rounding error is carried toward the middle.
  std::vector<std::uint32_t> taps(blur.size);
  taps[radius] = 1 << bits;
  double error = 0;
  for (int i = 0; i < radius; ++i) {
    const double exact = bell[i] * scale + error;
    taps[i] = taps[blur.size - 1 - i] = std::lrint(exact);
    error = exact - taps[i];
    taps[radius] -= 2 * taps[i];
  }
  return taps;
}

}  // namespace camtrig::image
