#include "processing/fpm/solver/cpu_wave.hpp"
#include "processing/fpm/solver/engine.hpp"
#include "processing/fpm/solver/solo.hpp"

namespace camtrig::fpm {
namespace {

/// From spectrum to spectrum, by way of the light's frame. Returns the residual.
template <class Real, class Vectors>
Real project(const Tile<Real>& tile, int index, CpuWave<Real, Vectors>& wave) {
  using Wave = CpuWave<Real, Vectors>;
  using Reals = Vector<Real, Wave::lanes>;
  constexpr int cache_line_pixels = 32;
  const Light light = tile.lights[index];
  const std::uint16_t* frame = tile.frame_of(light);
  const int width = tile.shape.tile.width;
  const Region measured = tile.measured;
  const Real scale = 1 / static_cast<Real>(tile.shape.tile.area());

  Reals residuals{};
  wave.each_pixel(true, [&](Wave::Samples& samples, int x, int y) {
    Vector<std::uint16_t, Wave::lanes> words{};
    if (x + Wave::lanes <= width)
      std::memcpy(&words, &frame[y * width + x], sizeof words);
    else
      for (int i = 0; i < Wave::lanes; ++i)
        words[i] = frame[y * width + std::min(x + i, width - 1)];
    __builtin_prefetch(&frame[y * width + x] + cache_line_pixels);
    const auto levels =
        __builtin_convertvector(__builtin_convertvector(words, Vector<int, Wave::lanes>), Reals);
#pragma omp simd
    for (int i = 0; i < Wave::lanes; ++i) {
      Real re = samples.re[i];
      Real im = samples.im[i];
      residuals[i] += impose<Real>(re, im, levels[i], light, holds(measured, x + i, y), scale);
      samples.re[i] = re;
      samples.im[i] = im;
    }
  });
  Real residual = 0;
  for (int i = 0; i < Wave::lanes; ++i) residual += residuals[i];
  return residual;
}

template <class Real, class Vectors>
void run_passes(const Tile<Real>& tile, Vectors /*vectors*/) {
  CpuWave<Real, Vectors> wave(tile.shape.tile, tile.shape.pupil);
  Vectors::run([&] {
    Progress<Real> progress = tile.template begin<Solo>();
    for (int pass = 0; pass < tile.shape.passes; ++pass) {
      tile.template begin_pass<Solo>(progress);
      for (int light = 0; light < tile.light_count; ++light) {
        tile.template spread<Solo>(light, wave.spectrum(), wave.pitch(), progress);
        tile.template note_residual<Solo>(light, project(tile, light, wave), progress);
        tile.template correct<Solo>(light, wave.spectrum(), wave.pitch(), progress);
      }
    }
  });
}

template <class Real, class Vectors>
Field picture_of(const Tile<Real>& tile, Vectors /*vectors*/) {
  const Size size = tile.shape.picture();
  CpuWave<Real, Vectors> wave(size, size);
  tile.template unfold<Solo>(wave.spectrum(), wave.pitch());
  Field picture(size.area());
  wave.each_pixel(false, [&](const auto& samples, int x, int y) {
    for (int i = 0; i < std::min(wave.lanes, size.width - x); ++i)
      picture[y * size.width + x + i] =
          Complex<Real>{samples.re[i], samples.im[i]}.template as<float>();
  });
  return picture;
}

template <class Real>
Solution solve(const Shape& shape, const Problem& problem, auto vectors) {
  std::vector<Complex<Real>> spectrum(shape.spectrum.area());
  std::vector<Complex<Real>> earlier(
      shape.passes >= Tile<Real>::first_momentum_pass ? spectrum.size() : 0);
  std::vector<Complex<Real>> pupil(shape.pupil.area());
  Solution solution{.pass_residuals = std::vector<double>(shape.passes),
                    .light_residuals = std::vector<double>(problem.lights.size())};
  const Tile<Real> tile{.shape = shape,
                        .light_count = static_cast<int>(problem.lights.size()),
                        .measured = problem.measured,
                        .lights = problem.lights.data(),
                        .frames = problem.frames.data(),
                        .first_object = problem.object.data(),
                        .first_pupil = problem.pupil.data(),
                        .spectrum = spectrum.data(),
                        .earlier = earlier.data(),
                        .pupil = pupil.data(),
                        .energy = &solution.energy,
                        .pass_residuals = solution.pass_residuals.data(),
                        .light_residuals = solution.light_residuals.data()};
  run_passes(tile, vectors);
  if (shape.upsample > 0) solution.picture = picture_of(tile, vectors);
  solution.pupil = converted<float>(std::move(pupil));
  return solution;
}

}  // namespace

Solution solve_on_cpu(const Shape& shape, const Problem& problem, int most_vector_bytes) {
  return with_vectors(
      [&](auto vectors) {
        return shape.precision == Precision::float64 ? solve<double>(shape, problem, vectors)
                                                     : solve<float>(shape, problem, vectors);
      },
      most_vector_bytes);
}

}  // namespace camtrig::fpm
