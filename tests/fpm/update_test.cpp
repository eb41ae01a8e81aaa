#include "tests/fpm/engines.hpp"
#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

using fpm::Light;

/// The solver as docs/fpm.md states it, on whole arrays with frequency 0 in the corner.
class PlainSolver {
 public:
  PlainSolver(const fpm::Shape& shape, const fpm::Problem& problem)
      : shape_(shape), problem_(problem), object_{shape.picture()}, pupil_{shape.tile} {
    each_frequency([&](int x, int y) {
      const int at = (y + shape.pupil.height / 2) * shape.pupil.width + x + shape.pupil.width / 2;
      object_.at(x, y) = {problem.object[at].re, problem.object[at].im};
      pupil_.at(x, y) = {problem.pupil[at].re, problem.pupil[at].im};
    });
    Picture earlier = object_;
    for (int pass = 0; pass < shape.passes; ++pass) {
      const double gain = pass < 2 ? 1 : 1 - std::sqrt(residuals[pass - 1] / residuals[pass - 2]);
      if (gain < 0.01) step_ /= 2;
      const Picture now = object_;
      for (std::size_t i = 0; pass >= 4 && gain > 0 && i < now.values.size(); ++i)
        object_.values[i] += 0.8 * (now.values[i] - earlier.values[i]);
      earlier = now;
      residuals.push_back(0);
      for (const Light& light : problem.lights) update(light, pass >= 2);
    }
  }

  Picture picture() const { return picture_of(object_); }

  std::vector<double> residuals;

 private:
  template <class Visit>
  void each_frequency(Visit visit) const {
    const auto [width, height] = shape_.pupil;
    for (int y = -height / 2; y < (height + 1) / 2; ++y)
      for (int x = -width / 2; x < (width + 1) / 2; ++x) visit(x, y);
  }

  Picture with_measured_modulus(Picture wave, const Light& light) {
    const Region& region = problem_.measured;
    for (int y = region.y; y < region.bottom(); ++y) {
      for (int x = region.x; x < region.right(); ++x) {
        const double level = problem_.frames[light.frame * wave.size.area() + wave.index(x, y)];
        const double amplitude = std::sqrt(std::max(level - light.floor, 0.0) * light.gain);
        residuals.back() += std::pow(std::abs(wave.at(x, y)) - amplitude, 2);
        wave.at(x, y) *= amplitude / std::sqrt(std::norm(wave.at(x, y)) + 1e-30);
      }
    }
    return wave;
  }

  void update(const Light& light, bool learns) {
    const auto passes = [&](int x, int y) {
      return shape_.passes_frequency(x - light.rest_x, y - light.rest_y);
    };
    Picture exit{shape_.tile};
    double top = std::abs(object_.at(0, 0));
    double most = 0;
    each_frequency([&](int x, int y) {
      most = std::max(most, std::abs(pupil_.at(x, y)));
      if (!passes(x, y)) return;
      exit.at(x, y) = object_.at(x + light.x, y + light.y) * pupil_.at(x, y);
      top = std::max(top, std::abs(object_.at(x + light.x, y + light.y)));
    });
    const Picture wanted = spectrum_of(with_measured_modulus(picture_of(exit), light));
    each_frequency([&](int x, int y) {
      if (!passes(x, y)) return;
      const Wave delta = wanted.at(x, y) - exit.at(x, y);
      const Wave w = object_.at(x + light.x, y + light.y);
      const Wave p = pupil_.at(x, y);
      object_.at(x + light.x, y + light.y) +=
          step_ * std::abs(p) / most * std::conj(p) * delta / (std::norm(p) + 0.1);
      if (learns)
        pupil_.at(x, y) +=
            step_ * std::abs(w) / top * std::conj(w) * delta / (std::norm(w) + 1e-6 * top * top);
    });
  }

  const fpm::Shape& shape_;
  const fpm::Problem& problem_;
  Picture object_;
  Picture pupil_;
  double step_ = 1;
};

/// Of the picture, and of the last residual as a share.
double error_against_plain(const Exercise& exercise, int vector_bytes) {
  const fpm::Solution solution = solve_on_cpu(exercise.shape, exercise.problem, vector_bytes);
  const PlainSolver plain(exercise.shape, exercise.problem);
  const Picture expected = plain.picture();
  double worst = std::abs(solution.pass_residuals.back() / plain.residuals.back() - 1);
  for (std::size_t i = 0; i < expected.values.size(); ++i)
    worst = std::max(
        worst, std::abs(expected.values[i] - Wave(solution.picture[i].re, solution.picture[i].im)));
  return worst;
}

TEST(Update, MatchesAPlainSolverAtAnySize) {
  expect_property([] {
    const Microscope microscope{
        .size = {pick(12, 25), pick(12, 25)},
        .optics = {0.53, 0.1, pick(14, 26) / 10.0, 80},
        .leds = fpm::led_grid(pick(2, 4), pick(2, 4), 4, fpm::LedOrder::raster),
        .defocus_um = 1.0 * pick(-30, 30)};
    Exercise exercise(microscope, pick(1, 8), pick(0, 1000));
    exercise.shape.precision = fpm::Precision::float64;
    Region& measured = exercise.problem.measured;
    measured = intersection(measured, {pick(0, 2), pick(0, 2), pick(10, 25), pick(10, 25)});
    exercise.problem.lights.back().floor = static_cast<float>(pick(0, 2000));
    RC_ASSERT(error_against_plain(exercise, 16 << pick(0, 2)) < 1e-4);
  });
}

TEST(Update, MatchesItInSinglePrecisionWithEveryFactorAndWidthOfVector) {
  for (const fpm::Size size : {fpm::Size{128, 32}, {64, 256}, {7 * 11, 90}, {131, 50}}) {
    const Exercise exercise({.size = size, .leds = fpm::led_grid(3, 3, 4, fpm::LedOrder::raster)},
                            4);
    for (const int bytes : {16, 32, 64})
      EXPECT_LT(error_against_plain(exercise, bytes), 2e-3) << size.width << " " << bytes;
  }
}

}  // namespace
}  // namespace camtrig::test
