#include "processing/fpm/model/plausibility.hpp"

#include <algorithm>
#include <numbers>

#include "config/schema.hpp"

namespace camtrig::fpm {
namespace {

std::string text_of(double value) { return fmt::format("{:.6g}", value); }

void check_range(const char* key, std::optional<double> value, double low, double high,
                 const char* meaning) {
  if (value && (value < low || value > high))
    throw config::refusal(key, text_of(*value),
                          "likely in the wrong units. It is {}, from {} to {}", meaning, low, high);
}

/// The median distance from each point to its nearest neighbour.
double usual_spacing(const std::vector<Point>& points) {
  std::vector<double> nearest;
  for (const Point& point : points) {
    double least = INFINITY;
    for (const Point& other : points) {
      const Point step = other - point;
      if (step != Point{}) least = std::min(least, step.x * step.x + step.y * step.y);
    }
    nearest.push_back(std::sqrt(least));
  }
  const auto median = nearest.begin() + std::ssize(nearest) / 2;
  std::ranges::nth_element(nearest, median);
  return *median;
}

}  // namespace

void check_units(std::optional<double> wavelength_nm, std::optional<double> na,
                 std::optional<double> pixel_um, std::optional<double> led_height_mm) {
  check_range("wavelength_nm", wavelength_nm, 100, 3000, "the wavelength in nanometres");
  check_range("na", na, 0.005, 1.7, "the numerical aperture");
  check_range("pixel_um", pixel_um, 0.01, 100, "a pixel's size at the sample in micrometres");
  check_range("led_height_mm", led_height_mm, 2, 2000, "the LEDs' distance in millimetres");
}

void check_sampling(const Optics& optics, Size tile) {
  const double coarsest = optics.wavelength_um / (2 * optics.na);
  if (optics.pixel_um > coarsest)
    throw config::refusal(
        "pixel_um", text_of(optics.pixel_um),
        "the frames are undersampled. At na {} and {:.0f} nm a pixel must be at most {:.3g} µm at "
        "the sample: is this the camera's pixel, not yet divided by the magnification?",
        optics.na, 1e3 * optics.wavelength_um, coarsest);
  constexpr double least_radius = 3;
  const int side = std::min(tile.width, tile.height);
  if (optics.na * optics.samples_per_sine(side) < least_radius)
    throw UsageError(
        "a tile of {} pixels is too small to show the pupil: these optics need {:.0f}. Use a "
        "larger tile or crop, or check the units of pixel_um",
        side, std::ceil(least_radius / (optics.na * optics.samples_per_sine(1))));
}

double check_overlap(const Optics& optics, const std::vector<Led>& leds, Remarks& remarks) {
  Point middle;
  for (const Led& led : leds) middle = middle + led.mm * (1.0 / leds.size());
  std::vector<Point> sines;
  sines.reserve(leds.size());
  for (const Led& led : leds) sines.push_back(optics.sines(led.mm - middle));
  std::ranges::sort(sines, {}, &Point::length);
  const double widest = sines.back().length();
  const auto wrong_units = [&](const char* finding) {
    return UsageError(
        "the LEDs {}, so their positions or led_height_mm = {} are likely in the wrong units: both "
        "are millimetres",
        finding, optics.height_mm);
  };
  if (widest < 0.2 * optics.na) throw wrong_units("all shine from nearly one direction");
  if (sines[sines.size() / 2].length() > 0.97) throw wrong_units("shine from the side");

  // The windows lie furthest apart near the axis, where they matter most.
  sines.resize(std::min<std::size_t>(sines.size(), 25));
  const double apart = std::min(usual_spacing(sines) / (2 * optics.na), 1.0);
  const double overlap =
      (std::acos(apart) - apart * std::sqrt(1 - apart * apart)) * 2 / std::numbers::pi;
  const std::string finding = fmt::format(
      "overlap: the spectra of neighbouring LEDs share {:.0f}%, and about 40% are needed. Move the "
      "board further away, or check na and the units of the LEDs' positions and height",
      100 * overlap);
  if (overlap < 0.1) throw UsageError("too little {}", finding);
  if (overlap < 0.35) remarks.warnings.push_back(fmt::format("Too little {}.", finding));
  return overlap;
}

}  // namespace camtrig::fpm
