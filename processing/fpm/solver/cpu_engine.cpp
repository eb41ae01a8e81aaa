#include <algorithm>

#include "processing/fpm/parallel.hpp"
#include "processing/fpm/solver/engine.hpp"
#include "processing/fpm/solver/fftw_wave.hpp"
#include "processing/fpm/solver/solo.hpp"

namespace camtrig::fpm {
namespace {

template <class Real>
void passes_of(const Tile<Real>& tile) {
  FftwWave<Real> wave(tile.shape.tile, tile.shape.pupil.height);
  Progress<Real> progress = tile.template begin<Solo>();
  for (int pass = 0; pass < tile.shape.passes; ++pass) {
    tile.template begin_pass<Solo>(progress);
    for (int light = 0; light < tile.light_count; ++light) {
      wave.clear();
      tile.template spread<Solo>(light, wave.data(), wave.pitch(), progress);
      wave.inverse();
      tile.template project<Solo>(light, wave.data(), wave.pitch(), progress);
      wave.forward();
      tile.template correct<Solo>(light, wave.data(), wave.pitch(), progress);
    }
  }
}

// Compiled for each width of vector; the loader picks the one that the processor has.
#if defined(__x86_64__) && !defined(__clang__)
#define CAMTRIG_EACH_WIDTH \
  [[gnu::flatten, gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")]]
#else
#define CAMTRIG_EACH_WIDTH
#endif
CAMTRIG_EACH_WIDTH void run_passes(const Tile<float>& tile) { passes_of(tile); }
CAMTRIG_EACH_WIDTH void run_passes(const Tile<double>& tile) { passes_of(tile); }

template <class Real>
Field picture_of(const Tile<Real>& tile) {
  const Size size = tile.shape.picture();
  FftwWave<Real> wave(size, size.height);
  tile.template unfold<Solo>(wave.data(), wave.pitch());
  wave.inverse();
  Field picture(size.area());
  Solo::each(size, [&](int x, int y) {
    picture[y * size.width + x] = wave.data()[y * wave.pitch() + x].template as<float>();
  });
  return picture;
}

template <class Real>
Solution solve(const Shape& shape, const Problem& problem) {
  std::vector<Complex<Real>> spectrum(shape.spectrum.area());
  std::vector<Complex<Real>> earlier(shape.spectrum.area());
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
  run_passes(tile);
  if (shape.upsample > 0) solution.picture = picture_of(tile);
  solution.pupil = converted<float>(std::move(pupil));
  return solution;
}

class CpuSolver : public Solver {
 public:
  explicit CpuSolver(const Shape& shape) : shape_(shape) {}

  std::vector<Solution> solve(std::span<const Problem> batch, BusyClock& arithmetic) override {
    const auto working = arithmetic.start();
    std::vector<Solution> solutions;
    for (const Problem& problem : batch) solutions.push_back(solve_on_cpu(shape_, problem));
    return solutions;
  }

 private:
  Shape shape_;
};

class CpuBlender : public Blender {
 public:
  CpuBlender(int width, std::vector<Feather> columns, std::vector<Feather> rows)
      : columns_(std::move(columns)),
        rows_(std::move(rows)),
        pixels_(rows_.size() * width),
        canvas_{width,
                {static_cast<int>(columns_.size()), static_cast<int>(rows_.size())},
                columns_.data(),
                rows_.data(),
                pixels_.data()} {}

  void add(const Field& picture, int left, int top) override {
    canvas_.add<Solo>(picture.data(), left, top);
  }

  void take_rows(int top, std::span<float> amplitude, std::span<float> phase) override {
    const std::size_t width = canvas_.width;
    parallel_for(static_cast<int>(amplitude.size() / width), [&](int row) {
      canvas_.take_row<Solo>(top + row, &amplitude[row * width], &phase[row * width]);
    });
  }

 private:
  std::vector<Feather> columns_;
  std::vector<Feather> rows_;
  std::vector<Blended> pixels_;
  Canvas canvas_;
};

class CpuEngine : public Engine {
 public:
  bool is_gpu() const override { return false; }

  Solvers make_solvers(const Shape& shape, int tiles, std::int64_t memory) const override {
    // More lanes than cores, so that none idles while a finished tile waits for its turn.
    const auto wanted =
        std::min<std::int64_t>({2 * core_count(), tiles, memory / working_bytes(shape)});
    Solvers solvers;
    solvers.lanes.resize(std::max<std::int64_t>(wanted, 1));
    for (auto& lane : solvers.lanes) lane = std::make_unique<CpuSolver>(shape);
    return solvers;
  }

  std::unique_ptr<Blender> make_blender(int width, const std::vector<Feather>& columns,
                                        const std::vector<Feather>& rows) const override {
    return std::make_unique<CpuBlender>(width, columns, rows);
  }
};

}  // namespace

Solution solve_on_cpu(const Shape& shape, const Problem& problem) {
  return shape.precision == Precision::float64 ? solve<double>(shape, problem)
                                               : solve<float>(shape, problem);
}

std::unique_ptr<Engine> make_cpu_engine() { return std::make_unique<CpuEngine>(); }

}  // namespace camtrig::fpm
