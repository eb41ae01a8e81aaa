#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "processing/defectogram/filter.hpp"

// The filter as plain loops that follow the manual's words.

namespace camtrig::test {

struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<int> values = std::vector<int>(static_cast<std::size_t>(rows) * columns);

  int& at(int y, int x) { return values[static_cast<std::size_t>(y) * columns + x]; }
  int at(int y, int x) const { return values[static_cast<std::size_t>(y) * columns + x]; }
  bool operator==(const Matrix&) const = default;

  /// Little-endian, with `pitch` columns to a row.
  std::vector<std::byte> bytes(int sample_bytes, int pitch) const {
    std::vector<std::byte> all(static_cast<std::size_t>(rows) * pitch * sample_bytes);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::memcpy(&all[(i / columns * pitch + i % columns) * sample_bytes], &values[i],
                  sample_bytes);
    return all;
  }
};

/// Gives each sample the `statistic` of its window.
inline Matrix by_window(const Matrix& scan, int height, int width, auto statistic) {
  Matrix result{scan.rows, scan.columns};
  std::vector<int> window;
  for (int top = 0; top < scan.rows; top += height) {
    for (int left = 0; left < scan.columns; left += width) {
      const int bottom = std::min(top + height, scan.rows);
      const int right = std::min(left + width, scan.columns);
      window.clear();
      for (int y = top; y < bottom; ++y)
        for (int x = left; x < right; ++x) window.push_back(scan.at(y, x));
      const int value = statistic(window);
      for (int y = top; y < bottom; ++y)
        for (int x = left; x < right; ++x) result.at(y, x) = value;
    }
  }
  return result;
}

inline void drop_below_mean(Matrix& scan, int height, int width) {
  const Matrix sum = by_window(scan, height, width, [](const std::vector<int>& window) {
    return std::accumulate(window.begin(), window.end(), 0);
  });
  const Matrix count =
      by_window(scan, height, width, [](const std::vector<int>& window) { return window.size(); });
  for (std::size_t i = 0; i < scan.values.size(); ++i)
    if (scan.values[i] * count.values[i] < sum.values[i]) scan.values[i] = 0;
}

inline void drop_below_medians(Matrix& scan, int full_scale) {
  const auto lower_median = [](std::vector<int>& window) {
    const auto middle = window.begin() + (std::ssize(window) - 1) / 2;
    std::ranges::nth_element(window, middle);
    return *middle;
  };
  const Matrix a = by_window(scan, 1, 20, lower_median);
  const Matrix b = by_window(scan, 1, 200, lower_median);
  const Matrix c = by_window(scan, 50, 1, lower_median);
  for (std::size_t i = 0; i < scan.values.size(); ++i) {
    int& value = scan.values[i];
    if (value * 255 < 32 * full_scale &&
        value < 3 * std::min({a.values[i], b.values[i], c.values[i]}))
      value = 0;
  }
}

/// The length of the longest chain of one `slope` that comes to each sample from one `side`.
inline Matrix chain_lengths(const Matrix& scan, int slope, int side, int reach, int block) {
  Matrix length{scan.rows, scan.columns};
  for (int i = 0; i < scan.columns; ++i) {
    const int x = side < 0 ? i : scan.columns - 1 - i;
    for (int y = 0; y < scan.rows; ++y) {
      if (scan.at(y, x) == 0) continue;
      int longest = 0;
      for (int columns = 1; columns <= reach; ++columns) {
        for (int rows = 1; rows <= 3 * columns; ++rows) {
          const int u = x + side * columns;
          const int v = y + side * slope * rows;
          if (u >= 0 && u < scan.columns && v >= 0 && v < scan.rows && u / block == x / block)
            longest = std::max(longest, length.at(v, u));
        }
      }
      length.at(y, x) = longest + 1;
    }
  }
  return length;
}

inline Matrix in_chains(const Matrix& scan, const std::vector<int>& slopes, int least, int reach,
                        int block) {
  Matrix kept{scan.rows, scan.columns};
  for (const int slope : slopes) {
    const Matrix left = chain_lengths(scan, slope, -1, reach, block);
    const Matrix right = chain_lengths(scan, slope, 1, reach, block);
    for (std::size_t i = 0; i < scan.values.size(); ++i)
      if (left.values[i] + right.values[i] - 1 >= least) kept.values[i] = scan.values[i];
  }
  return kept;
}

inline Matrix plain_filter(Matrix scan, defectogram::Mode mode, int full_scale = 255,
                           int passes = 4) {
  if (mode == defectogram::Mode::conservative) {
    drop_below_medians(scan, full_scale);
    return passes < 2 ? scan : in_chains(scan, {-1, 0, 1}, 3, 2, scan.columns);
  }
  drop_below_mean(scan, 1, 20);
  if (passes >= 2) drop_below_mean(scan, 1, 200);
  if (passes >= 3) drop_below_mean(scan, 50, 1);
  return passes < 4 ? scan : in_chains(scan, {-1, 1}, 4, 1, 20);
}

}  // namespace camtrig::test
