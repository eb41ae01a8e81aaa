// The Fourier ptychography solver on tiles of 128x128 in 20 passes, and the whole stage.

#include <benchmark/benchmark.h>

#include "processing/parallel/parallel.hpp"
#include "processing/sdk/stopwatch.hpp"
#include "tests/cli/program.hpp"
#include "tests/fpm/engines.hpp"

namespace {

using namespace camtrig;
using enum fpm::Precision;

test::Microscope microscope_with(int leds_across) {
  return {.size = {128, 128},
          .optics = {0.532, 0.1, 1.845, 91.54},
          .leds = fpm::led_grid(leds_across, leds_across, 4, fpm::LedOrder::raster),
          .defocus_um = 15};
}

/// The arithmetic alone. Arguments: LEDs across, tiles, upsampling.
void solver(benchmark::State& state, const char* engine, fpm::Precision precision) try {
  test::Exercise exercise(microscope_with(static_cast<int>(state.range(0))), 20);
  exercise.shape.precision = precision;
  exercise.shape.upsample = static_cast<int>(state.range(2));
  const std::vector<fpm::Problem> problems(state.range(1), exercise.problem);
  const fpm::Solvers solvers = test::engine_named(engine)->make_solvers(
      exercise.shape, static_cast<int>(problems.size()), INT64_MAX);
  for ([[maybe_unused]] auto step : state) {
    BusyClock arithmetic;
    const stage::Stopwatch watch;
    parallel_for(static_cast<int>(solvers.lanes.size()), [&](int lane) {
      const std::size_t batch = solvers.batch;
      for (std::size_t first = lane * batch; first < problems.size();
           first += solvers.lanes.size() * batch)
        solvers.lanes[lane]->solve(
            std::span(problems).subspan(first, std::min(batch, problems.size() - first)),
            arithmetic);
    });
    state.counters["with_transfers_s"] = watch.seconds();
    state.SetIterationTime(arithmetic.seconds());
  }
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

/// From a TIFF stack in the page cache to results on the disk, the program's start included.
/// Argument: the field's side, in tiles' worth of pixels.
void file_to_file(benchmark::State& state, const char* backend) try {
  const test::Microscope microscope = microscope_with(19);
  const test::TempDir dir;
  microscope.save(microscope.photograph(microscope.specimen()), dir.path(),
                  static_cast<int>(state.range(0)));
  for ([[maybe_unused]] auto step : state)
    test::answer({"run", "fpm", dir / "stack.tif", "--config", dir / "optics.toml", "--out",
                  dir / "out", "--backend", backend, "--force"});
  const auto report = test::json::parse(test::read_file(dir / "out/report.json"));
  for (const char* key : {"tiles", "misfit", "reading_seconds", "search_seconds", "solver_seconds",
                          "with_transfers_seconds"})
    state.counters[key] = report.at(key).get<double>();
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

void one_tile(benchmark::internal::Benchmark* cases) {
  cases->Args({15, 1, 4})->UseManualTime()->Iterations(3)->Unit(benchmark::kMillisecond);
}

void three_runs(benchmark::internal::Benchmark* cases) {
  cases->UseRealTime()->Iterations(3)->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(solver, cpu_single, "cpu", float32)->Apply(one_tile);
BENCHMARK_CAPTURE(solver, cpu_double, "cpu", float64)->Apply(one_tile);
BENCHMARK_CAPTURE(file_to_file, cpu, "cpu")->Arg(4)->Apply(three_runs);
#ifdef CAMTRIG_FPM_GPU
BENCHMARK_CAPTURE(solver, fused_single, "gpu", float32)->Apply(one_tile)->Args({19, 256, 8});
BENCHMARK_CAPTURE(solver, cufft_single, "cufft", float32)->Apply(one_tile)->Args({19, 256, 8});
BENCHMARK_CAPTURE(solver, cufft_double, "cufft", float64)->Apply(one_tile)->Args({19, 256, 8});
BENCHMARK_CAPTURE(file_to_file, gpu, "gpu")->Arg(16)->Apply(three_runs);
#endif

}  // namespace
