#include "processing/fpm/model/aberration.hpp"

#include <numeric>

namespace camtrig::fpm {
namespace {

constexpr int count = Aberration::term_count;
using Terms = std::array<double, count>;

/// Zernike's polynomials: piston, two tilts, defocus, and on.
Terms terms_at(Point at) {
  const auto [x, y] = at;
  const double r2 = x * x + y * y;
  const double plus = x * x - y * y;
  const double cross = 2 * x * y;
  return {1,
          x,
          y,
          2 * r2 - 1,
          plus,
          cross,  //
          (3 * r2 - 2) * x,
          (3 * r2 - 2) * y,
          plus * x - cross * y,
          plus * y + cross * x,  //
          6 * r2 * (r2 - 1) + 1,
          (4 * r2 - 3) * plus,
          (4 * r2 - 3) * cross,
          plus * plus - cross * cross,
          2 * plus * cross};
}
constexpr int defocus_term = 3;

double dot(const Terms& a, const Terms& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

class LeastSquares {
 public:
  void add(const Terms& terms, double value, double weight) {
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) normal_[i][j] += weight * terms[i] * terms[j];
      sums_[i] += weight * terms[i] * value;
    }
  }

  /// By Gauss-Seidel sweeps, since the terms are far from parallel. One that no value bears on
  /// stays 0.
  Terms solve() const {
    Terms factors{};
    for (int sweep = 0; sweep < 200; ++sweep)
      for (int i = 0; i < count; ++i)
        if (normal_[i][i] > 0) factors[i] += (sums_[i] - dot(normal_[i], factors)) / normal_[i][i];
    return factors;
  }

 private:
  std::array<Terms, count> normal_{};
  Terms sums_{};
};

struct Sample {
  Terms terms;
  Complex<double> change;  ///< Zero outside the pass band.
};

/// From the steps between neighbours, so the phase need not be unwrapped.
Terms fit_slopes(const std::vector<Sample>& samples, std::size_t width) {
  LeastSquares fit;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    for (const std::size_t next : {i + 1, i + width}) {
      if (next >= samples.size() || (next == i + 1 && next % width == 0)) continue;
      const Complex<double> step = samples[next].change * conj(samples[i].change);
      Terms slopes;
      for (int k = 0; k < count; ++k) slopes[k] = samples[next].terms[k] - samples[i].terms[k];
      fit.add(slopes, arg(step), abs(step));
    }
  }
  return fit.solve();
}

/// Fits the phase itself, once a `rough` fit has taken the wraps out of it.
Terms fit_phases(const std::vector<Sample>& samples, const Terms& rough) {
  const auto rest = [&](const Sample& sample) {
    return sample.change * phasor(-dot(sample.terms, rough));
  };
  Complex<double> piston{};
  for (const Sample& sample : samples) piston = piston + rest(sample);
  LeastSquares fit;
  for (const Sample& sample : samples)
    fit.add(sample.terms, dot(sample.terms, rough) + arg(rest(sample) * conj(piston)),
            norm(sample.change));
  return fit.solve();
}

}  // namespace

Point on_unit_disc(const Shape& shape, int x, int y) {
  const int from_middle_x = x - shape.pupil.width / 2;
  const int from_middle_y = y - shape.pupil.height / 2;
  return {from_middle_x / double{shape.radius_x}, from_middle_y / double{shape.radius_y}};
}

double Aberration::phase(Point at) const { return dot(terms_at(at), factors_); }

double Aberration::defocus() const { return 2 * factors_[defocus_term]; }

void Aberration::add_astigmatism(int axis, double radians) {
  factors_.at(defocus_term + 1 + axis) += radians;
}

void Aberration::learn(const Shape& shape, const Field& first, const Field& recovered) {
  std::vector<Sample> samples;
  for (int i = 0; i < std::ssize(first); ++i) {
    const Point at = on_unit_disc(shape, i % shape.pupil.width, i / shape.pupil.width);
    const Complex<double> change = (recovered[i] * conj(first[i])).as<double>();
    samples.push_back({terms_at(at), at.length() <= 1 ? change : Complex<double>{}});
  }
  const Terms fit = fit_phases(samples, fit_slopes(samples, shape.pupil.width));
  for (int k = defocus_term; k < count; ++k) factors_[k] += fit[k];
}

}  // namespace camtrig::fpm
