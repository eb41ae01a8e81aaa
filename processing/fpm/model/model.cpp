#include "processing/fpm/model/model.hpp"

#include <algorithm>
#include <numbers>

namespace camtrig::fpm {
namespace {

using std::numbers::pi;

/// The middle `count` samples of the spectrum of a bowl across `pixels` pixels.
std::vector<Complex<double>> bowl_spectrum(double bowl, int pixels, int count) {
  std::vector<Complex<double>> spectrum(count);
  if (bowl == 0) {
    spectrum[count / 2] = {1, 0};
    return spectrum;
  }
  for (int i = 0; i < count; ++i) {
    const int frequency = i - count / 2;
    for (int x = 0; x < pixels; ++x) {
      const double phase = bowl * std::pow(x - pixels / 2.0, 2) - 2 * pi * frequency * x / pixels;
      spectrum[i] = spectrum[i] + phasor(phase) * (1.0 / pixels);
    }
  }
  return spectrum;
}

}  // namespace

Point Model::turned(Point led_mm) const {
  const auto [x, y] = led_mm;
  const int index = static_cast<int>(orientation);
  const Point flipped = std::to_array<Point>({{x, y}, {-x, y}, {-y, x}, {y, x}})[index % 4];
  const Complex<double> result = Complex<double>{flipped.x, flipped.y} *
                                 phasor(rotation_deg * pi / 180) * (index < 4 ? 1.0 : -1.0);
  return {result.re, result.im};
}

double Model::bowl(const Optics& optics) const {
  if (!has_bowl) return 0;
  return divergence(wavefront) * pi * optics.pixel_um * optics.pixel_um /
         (optics.wavelength_um * optics.height_mm * 1e3);
}

Shape shape_for(const Experiment& experiment, const Model& model, std::span<const Region> regions) {
  const Optics& optics = experiment.optics;
  Point widest;
  for (const Region& region : regions) {
    for (const Shot& shot : experiment.shots) {
      const Point sines = model.sines(optics, shot.led_mm, experiment.mm_from_middle(region));
      widest = {std::max(widest.x, std::abs(sines.x)), std::max(widest.y, std::abs(sines.y))};
    }
  }
  const Size tile{regions[0].width, regions[0].height};
  const auto radius = [&](int side) { return optics.na * optics.samples_per_sine(side); };
  // A multiple of 8, so that its rows are whole vectors.
  const auto box = [&](int side) {
    return std::min<int>((std::lround(radius(side)) / 4 + 1) * 8, side);
  };
  const auto spectrum = [&](int side, double sine) {
    return static_cast<int>(box(side) + 2 * std::lround(sine * optics.samples_per_sine(side)));
  };
  return {.tile = tile,
          .pupil = {box(tile.width), box(tile.height)},
          .spectrum = {spectrum(tile.width, widest.x), spectrum(tile.height, widest.y)},
          .radius_x = static_cast<float>(radius(tile.width)),
          .radius_y = static_cast<float>(radius(tile.height)),
          .frames = experiment.places,
          .pupil_step = model.pupil_step};
}

Field first_pupil(const Optics& optics, const Model& model, const Shape& shape) {
  const double defocus = -pi * model.defocus_um / optics.focal_depth_um();
  Field pupil(shape.pupil.area());
  for (int y = 0; y < shape.pupil.height; ++y) {
    for (int x = 0; x < shape.pupil.width; ++x) {
      const Point at = on_unit_disc(shape, x, y);
      const auto phase =
          static_cast<float>(defocus * (at.x * at.x + at.y * at.y) + model.aberration.phase(at));
      pupil[y * shape.pupil.width + x] = phasor(phase);
    }
  }
  return pupil;
}

Field first_object(const Optics& optics, const Model& model, const Shape& shape, double intensity) {
  const auto along = bowl_spectrum(model.bowl(optics), shape.tile.width, shape.pupil.width);
  const auto down = bowl_spectrum(model.bowl(optics), shape.tile.height, shape.pupil.height);
  Field object;
  for (const Complex<double> row : down)
    for (const Complex<double> column : along)
      object.push_back((row * column * std::sqrt(intensity)).as<float>());
  return object;
}

}  // namespace camtrig::fpm
