#pragma once

#include <cmath>
#include <random>

#include "tests/defectogram/reference.hpp"

namespace camtrig::test {

/// A synthetic B-scan: Rayleigh noise and speckle, a head and a foot, and pairs of a strong bolt
/// echo and a faint crack beside it. Cracks start anywhere, so that most cross a block's edge.
struct Rail {
  Matrix scan;
  Matrix is_echo;
  std::vector<std::vector<std::pair<int, int>>> cracks;  ///< Each one's rows and columns.

  Rail(int columns, unsigned seed) : scan{180, columns}, is_echo{180, columns}, random_(seed) {
    for (int& value : scan.values)
      value = between(0, 199) == 0
                  ? between(32, 255)
                  : static_cast<int>(std::lround(std::weibull_distribution(2.0, 7.0)(random_)));
    for (int x = 0; x < columns; ++x)
      for (const int y : {8, 9, 170, 171}) draw(y, x, between(180, 255));
    for (int x = 10; x + 60 < columns; x += between(50, 90)) {
      const int y = between(65, 105);
      const double slope = between(0, 1) == 0 ? between(3, 30) / 10.0 : -between(3, 30) / 10.0;
      for (int i = 0; i < 14; ++i)
        for (int thick = 0; thick < 3; ++thick) draw(y + i + thick, x + i, between(200, 255));
      draw_crack(y + between(0, 10), x + between(4, 18), slope);
    }
  }

 private:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  void draw(int y, int x, int level) {
    scan.at(y, x) = std::max(scan.at(y, x), level);
    is_echo.at(y, x) = 1;
  }

  /// One sample thick, and half of them with a column missing.
  void draw_crack(int y, int x, double slope) {
    const int length = between(7, 16);
    const int missing = between(0, 1) == 0 ? between(1, length - 2) : -1;
    auto& crack = cracks.emplace_back();
    for (int i = 0; i < length; ++i) {
      if (i == missing) continue;
      crack.emplace_back(y + std::lround(slope * i), x + i);
      draw(crack.back().first, crack.back().second, between(28, 50));
    }
  }

  std::mt19937 random_;
};

struct Score {
  double cracks_kept = 0;  ///< The share that kept four fifths of their samples.
  double crack_samples_kept = 0;
  double noise_removed = 0;
};

inline Score score(const Rail& rail, const Matrix& filtered) {
  Score result;
  double samples = 0;
  for (const auto& crack : rail.cracks) {
    const auto kept = std::ranges::count_if(
        crack, [&](const auto& place) { return filtered.at(place.first, place.second) != 0; });
    result.cracks_kept += 5 * kept >= 4 * std::ssize(crack) ? 1.0 / rail.cracks.size() : 0;
    result.crack_samples_kept += kept;
    samples += crack.size();
  }
  double noise = 0;
  for (std::size_t i = 0; i < filtered.values.size(); ++i) {
    if (rail.is_echo.values[i] || rail.scan.values[i] == 0) continue;
    ++noise;
    result.noise_removed += filtered.values[i] == 0;
  }
  result.crack_samples_kept /= samples;
  result.noise_removed /= noise;
  return result;
}

}  // namespace camtrig::test
