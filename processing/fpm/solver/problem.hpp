#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/region.hpp"
#include "processing/fpm/solver/complex.hpp"

namespace camtrig::fpm {

struct Size {
  int width = 0;
  int height = 0;

  constexpr std::int64_t area() const { return std::int64_t{width} * height; }
  constexpr Size operator*(int factor) const { return {width * factor, height * factor}; }
  constexpr bool operator==(const Size&) const = default;
};

enum class Precision : std::uint8_t { float32, float64 };

/// How the pupil learns. The Gauss-Newton step weighs each frequency by its share of the strongest;
/// `eager` takes the root of that, which is much faster on clean data and noisier on the rest.
enum class PupilStep : std::uint8_t { none, gauss_newton, eager };

/// What all tiles of a batch share. In `pupil` and `spectrum`, frequency 0 is at half the size.
struct Shape {
  Size tile;
  Size pupil;  ///< A box around the objective's pass band.
  Size spectrum;
  float radius_x = 0;  ///< Of the pass band, in samples of the spectrum.
  float radius_y = 0;
  int frames = 0;
  int passes = 0;
  int upsample = 0;  ///< 0 if no picture is wanted.
  PupilStep pupil_step = PupilStep::gauss_newton;
  Precision precision = Precision::float32;

  constexpr Size picture() const { return tile * upsample; }

  /// The least at which the picture holds all that the LEDs reach.
  int needed_upsample() const {
    const float across = (spectrum.width - pupil.width + 2 * radius_x) / tile.width;
    const float down = (spectrum.height - pupil.height + 2 * radius_y) / tile.height;
    return static_cast<int>(std::ceil(across > down ? across : down));
  }

  /// Whether the objective passes a frequency. One exactly on the rim passes, however it rounds.
  constexpr bool passes_frequency(float x, float y) const {
    return x * x * (1 / (radius_x * radius_x)) + y * y * (1 / (radius_y * radius_y)) <= 1.00001F;
  }
};

/// One LED as a tile sees it.
struct Light {
  int frame = 0;
  int x = 0;  ///< The middle of its window, from frequency 0.
  int y = 0;
  float rest_x = 0;  ///< What rounding left of that. It moves the pass band's rim.
  float rest_y = 0;
  float floor = 0;  ///< The grey level of no light from the sample.
  float gain = 1;   ///< Intensity for each grey level above that.
};

/// One tile to solve.
struct Problem {
  std::span<const std::uint16_t> frames;  ///< `Shape::frames` of them, back to back.
  std::vector<Light> lights;              ///< In the order to visit them.
  Field pupil;                            ///< The first guess.
  Field object;  ///< The first guess at the spectrum's middle, as large as the pupil.
  /// The pixels that the frames decide. The model wraps around, which a tile cut from a larger
  /// field does not, so a free border takes up the difference.
  Region measured;
};

/// A residual is the sum of (modelled amplitude - measured amplitude)².
struct Solution {
  Field picture;
  Field pupil;
  double energy = 0;  ///< The sum of the measured intensities.
  std::vector<double> pass_residuals;
  std::vector<double> light_residuals;  ///< In the last pass.
};

inline double misfit(double residual, double energy) {
  return energy > 0 ? std::sqrt(residual / energy) : 0;
}

}  // namespace camtrig::fpm
