#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "processing/fpm/model/model.hpp"

namespace camtrig::test {

using Wave = std::complex<double>;

/// Rows from the top down.
struct Picture {
  fpm::Size size;
  std::vector<Wave> values = std::vector<Wave>(size.area());

  /// Wraps around, as a spectrum does.
  Wave& at(int x, int y) { return values[index(x, y)]; }
  const Wave& at(int x, int y) const { return values[index(x, y)]; }
  std::size_t index(int x, int y) const {
    const auto wrap = [](int i, int count) { return (i % count + count) % count; };
    return static_cast<std::size_t>(wrap(y, size.height)) * size.width + wrap(x, size.width);
  }
};

Picture spectrum_of(Picture picture);  ///< Scaled so that frequency 0 is the mean.
Picture picture_of(Picture spectrum);

struct Frames {
  fpm::Size size;
  std::vector<std::vector<std::uint16_t>> levels;
  std::vector<double> exposures;
};

/// Takes the frames that the stage is tested on. It shares no arithmetic with the stage.
struct Microscope {
  static constexpr int upsample = 4;

  fpm::Size size{48, 48};
  fpm::Optics optics{.wavelength_um = 0.53, .na = 0.1, .pixel_um = 1.6, .height_mm = 80};
  std::vector<fpm::Led> leds = fpm::led_grid(9, 9, 4, fpm::LedOrder::raster);
  /// Where an LED of the table really is.
  std::function<fpm::Point(fpm::Point)> misplace = [](fpm::Point mm) { return mm; };
  double defocus_um = 0;
  double astigmatism = 0;  ///< Radians at the rim.
  double coma = 0;
  /// Or else plane waves that fit the field a whole number of times, so that it has no edges.
  bool has_spherical_waves = false;
  /// Changes the intensity at (x, y) under an LED at the given sines.
  std::function<double(double, int, int, fpm::Point)> spoil = [](double intensity, int, int,
                                                                 fpm::Point) { return intensity; };
  int dark = 0;

  /// Amplitude and phase that vary at random, with detail well beyond the objective's reach.
  Picture specimen(unsigned seed = 1) const;
  Frames photograph(const Picture& sample) const;

  /// Saves stack.tif, leds.csv and optics.toml. Each frame is laid `repeats` times each way.
  void save(const Frames& frames, const std::filesystem::path& folder, int repeats = 1) const;

  /// For a solver that is told the truth, but for the aberrations.
  fpm::Experiment experiment(const Frames& frames) const;

 private:
  Wave pupil(int x, int y) const;
};

}  // namespace camtrig::test
