#include "tests/fpm/microscope.hpp"

#include <fftw3.h>
#include <fmt/os.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "formats/tiff_writer.hpp"

namespace camtrig::test {
namespace {

using std::numbers::pi;

Picture transformed(Picture picture, int sign) {
  auto* values = reinterpret_cast<fftw_complex*>(picture.values.data());
  fftw_plan plan = fftw_plan_dft_2d(picture.size.height, picture.size.width, values, values, sign,
                                    FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return picture;
}

/// Calls `visit(x, y)` with each counted from the middle.
template <class Visit>
void around_middle(fpm::Size size, Visit visit) {
  for (int y = -size.height / 2; y < (size.height + 1) / 2; ++y)
    for (int x = -size.width / 2; x < (size.width + 1) / 2; ++x) visit(x, y);
}

/// Real and imaginary parts are independent, and stay within 1.
Picture smooth_noise(fpm::Size size, double blur, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  Picture spectrum{size};
  around_middle(size, [&](int x, int y) {
    const double frequency = std::hypot(1.0 * x / size.width, 1.0 * y / size.height);
    spectrum.at(x, y) =
        Wave{normal(random), normal(random)} * std::exp(-2 * std::pow(pi * blur * frequency, 2));
  });
  Picture noise = picture_of(spectrum);
  const double most =
      std::abs(std::ranges::max(noise.values, {}, [](Wave w) { return std::norm(w); }));
  for (Wave& value : noise.values) value /= most;
  return noise;
}

Picture under_spherical_wave(Picture sample, const fpm::Optics& optics, fpm::Point led_mm) {
  const double step_mm = optics.pixel_um / Microscope::upsample / 1e3;
  around_middle(sample.size, [&](int x, int y) {
    const double path_mm =
        std::hypot(x * step_mm - led_mm.x, y * step_mm - led_mm.y, optics.height_mm);
    sample.at(x + sample.size.width / 2, y + sample.size.height / 2) *=
        std::polar(1.0, 2 * pi * std::fmod(path_mm * 1e3 / optics.wavelength_um, 1));
  });
  return sample;
}

}  // namespace

Picture spectrum_of(Picture picture) {
  for (Wave& value : picture.values) value /= static_cast<double>(picture.size.area());
  return transformed(std::move(picture), FFTW_FORWARD);
}

Picture picture_of(Picture spectrum) { return transformed(std::move(spectrum), FFTW_BACKWARD); }

Picture Microscope::specimen(unsigned seed) const {
  Picture sample = smooth_noise(size * upsample, 3, seed);
  for (Wave& value : sample.values) value = std::polar(0.65 + 0.35 * value.real(), value.imag());
  return sample;
}

Wave Microscope::pupil(int x, int y) const {
  const double cutoff = optics.na / optics.wavelength_um;
  const double u = x / (size.width * optics.pixel_um) / cutoff;
  const double v = y / (size.height * optics.pixel_um) / cutoff;
  const double r2 = u * u + v * v;
  if (r2 > 1) return 0;
  return std::polar(1.0, -pi * optics.wavelength_um * defocus_um * r2 * cutoff * cutoff +
                             astigmatism * (u * u - v * v) + coma * (3 * r2 - 2) * u);
}

Frames Microscope::photograph(const Picture& sample) const {
  Frames frames{size};
  Picture spectrum = spectrum_of(sample);
  for (const fpm::Led& led : leds) {
    const fpm::Point mm = misplace(led.mm);
    const fpm::Point sines = mm * (1 / std::hypot(mm.x, mm.y, optics.height_mm));
    fpm::Point shift = sines * (optics.pixel_um / optics.wavelength_um);
    if (has_spherical_waves) {
      spectrum = spectrum_of(under_spherical_wave(sample, optics, mm));
      shift = {};
    }
    Picture wave{size};
    around_middle(size, [&](int x, int y) {
      wave.at(x, y) = pupil(x, y) * spectrum.at(x + std::lround(shift.x * size.width),
                                                y + std::lround(shift.y * size.height));
    });
    std::vector<double> intensities;
    for (const Wave value : picture_of(wave).values) {
      const int at = static_cast<int>(intensities.size());
      intensities.push_back(spoil(std::norm(value), at % size.width, at / size.width, sines));
    }
    // Whole numbers, which a recording keeps exactly.
    const double exposure =
        frames.exposures.emplace_back(std::floor(60000 / std::ranges::max(intensities)));
    auto& levels = frames.levels.emplace_back();
    for (const double intensity : intensities)
      levels.push_back(dark + std::lround(intensity * exposure));
  }
  return frames;
}

void Microscope::save(const Frames& frames, const std::filesystem::path& folder,
                      int repeats) const {
  const fpm::Size whole = frames.size * repeats;
  std::filesystem::remove(folder / "stack.tif");
  TiffWriter stack(folder / "stack.tif", {whole.width, whole.height, 16});
  for (const auto& levels : frames.levels) {
    std::vector<std::uint16_t> band;
    for (auto row = levels.begin(); row != levels.end(); row += frames.size.width)
      for (int i = 0; i < repeats; ++i) band.insert(band.end(), row, row + frames.size.width);
    for (int i = 0; i < repeats; ++i) stack.append(std::as_bytes(std::span(band)));
  }
  stack.finish();

  auto table = fmt::output_file((folder / "leds.csv").native());
  table.print("frame,x_mm,y_mm,exposure\n");
  for (const fpm::Led& led : leds)
    table.print("{},{},{},{}\n", led.frame, led.mm.x, led.mm.y, frames.exposures[led.frame]);
  fmt::output_file((folder / "optics.toml").native())
      .print(
          "wavelength_nm = {}\nna = {}\npixel_um = {}\nled_height_mm = {}\n"
          "leds = \"leds.csv\"\nupsample = {}\n",
          1e3 * optics.wavelength_um, optics.na, optics.pixel_um, optics.height_mm, upsample);
}

fpm::Experiment Microscope::experiment(const Frames& frames) const {
  fpm::Experiment made{.optics = optics,
                       .places = static_cast<int>(leds.size()),
                       .middle = {size.width / 2.0, size.height / 2.0},
                       .field = {0, 0, size.width, size.height}};
  for (int i = 0; i < made.places; ++i)
    made.shots.push_back({i, leds[i].mm, 0, 1 / frames.exposures[i]});
  return made;
}

}  // namespace camtrig::test
