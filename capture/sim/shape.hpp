#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace camtrig::sim {

/// In pixels from the frame's top left corner: the first pixel's centre is (0.5, 0.5).
struct Point {
  double x = 0;
  double y = 0;
};

/// A rectangle or a disc.
struct Shape {
  Point centre;
  double width = 0;
  double height = 0;
  Point direction{1, 0};  ///< The unit vector along `width`.
  bool round = false;     ///< A disc whose diameter is `width`.

  Shape moved(Point by) const {
    Shape result = *this;
    result.centre = {centre.x + by.x, centre.y + by.y};
    return result;
  }

  /// The share of the pixel centred at `pixel` that lies inside.
  double coverage(Point pixel) const {
    const auto inside = [](double size, double distance) {
      return std::clamp(size / 2 - std::abs(distance) + 0.5, 0.0, 1.0);
    };
    const double x = pixel.x - centre.x;
    const double y = pixel.y - centre.y;
    if (round) return inside(width, std::sqrt(x * x + y * y));
    return inside(width, x * direction.x + y * direction.y) *
           inside(height, y * direction.x - x * direction.y);
  }

  /// Calls `body(x, its coverage)` for each covered pixel among the `columns` of row `y`.
  template <class Body>
  void for_each_covered(int columns, int y, Body body) const {
    const double reach = (width + height) / 2 + 1;
    if (std::abs(y + 0.5 - centre.y) > reach) return;
    const auto column = [&](double x) {
      return static_cast<int>(std::clamp<double>(x, 0, columns));
    };
    for (int x = column(centre.x - reach), end = column(centre.x + reach); x < end; ++x) {
      const double covered = coverage({x + 0.5, y + 0.5});
      if (covered > 0) body(x, covered);
    }
  }

  /// Moves each covered pixel of row `y` towards `colour(x, its value)`.
  template <class Colour>
  void paint(std::span<float> row, int y, Colour colour) const {
    for_each_covered(static_cast<int>(row.size()), y, [&](int x, double covered) {
      row[x] += covered * (colour(x, row[x]) - row[x]);
    });
  }
};

}  // namespace camtrig::sim
