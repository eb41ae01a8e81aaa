#pragma once

#include <array>

#include "processing/fpm/input/leds.hpp"
#include "processing/fpm/solver/problem.hpp"

namespace camtrig::fpm {

/// Where a sample of the pupil's box lies if the pass band is the unit disc.
Point on_unit_disc(const Shape& shape, int x, int y);

/// A smooth phase across the pupil: a polynomial of degree 4, which holds defocus, astigmatism,
/// coma and spherical aberration.
class Aberration {
 public:
  static constexpr int term_count = 15;

  double phase(Point at) const;
  /// The factor of r² in its Zernike defocus.
  double defocus() const;

  /// `axis` is 0 for astigmatism along x and y, and 1 for that along the diagonals.
  void add_astigmatism(int axis, double radians);
  /// Takes up the smooth part of what the solver made of its `first` pupil, but for the tilt, which
  /// would only shift the picture.
  void learn(const Shape& shape, const Field& first, const Field& recovered);

 private:
  std::array<double, term_count> factors_{};
};

}  // namespace camtrig::fpm
