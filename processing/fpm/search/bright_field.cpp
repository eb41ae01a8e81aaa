#include "processing/fpm/search/bright_field.hpp"

#include <algorithm>

namespace camtrig::fpm {

BrightField find_bright_field(const View& view) {
  const Optics& optics = view.experiment().optics;
  const std::vector<Shot>& shots = view.experiment().shots;
  BrightField field{.radius_mm = optics.height_mm * std::tan(std::asin(std::min(optics.na, 0.95)))};
  const auto is_bright = [&](std::size_t shot) { return view.glances()[shot].brightness > 0.5; };
  Point centroid;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    if (!is_bright(i)) continue;
    centroid = centroid + shots[i].led_mm;
    ++field.bright_frames;
  }
  centroid = centroid * (1.0 / std::max(field.bright_frames, 1));

  // How far the LEDs lie on the wrong side of the rim, in radii.
  const auto conflict = [&](Point axis) {
    double sum = 0;
    for (std::size_t i = 0; i < shots.size(); ++i) {
      const double outside = (shots[i].led_mm - axis).length() / field.radius_mm - 1;
      sum += std::max(is_bright(i) ? outside : -outside, 0.0);
    }
    return sum;
  };
  constexpr int reach = 16;
  std::vector<std::pair<Point, double>> grid;
  double least = INFINITY;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const Point axis = centroid + Point{1.0 * x, 1.0 * y} * (0.6 * field.radius_mm / reach);
      least = std::min(least, grid.emplace_back(axis, conflict(axis)).second);
    }
  }
  std::erase_if(grid, [&](const auto& point) { return point.second > least + 0.01; });
  for (const auto& point : grid) field.axis_mm = field.axis_mm + point.first * (1.0 / grid.size());

  for (const Shot& shot : shots)
    field.expected_frames += (shot.led_mm - field.axis_mm).length() < field.radius_mm ? 1 : 0;
  field.fits = least < 0.3 + 0.02 * field.bright_frames;
  field.fits_the_origin = conflict({}) < least + 0.15;
  return field;
}

}  // namespace camtrig::fpm
