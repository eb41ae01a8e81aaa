// The defectogram filter on a synthetic scan of 180 x 10,000, beside the tests' plain loops.

#include <benchmark/benchmark.h>

#include "core/error.hpp"
#include "tests/defectogram/rail.hpp"

namespace camtrig {
namespace {

using namespace defectogram;

const test::Rail rail(10'000, 1);

void plain_loops(benchmark::State& state, Mode mode) {
  test::Matrix filtered;
  while (state.KeepRunning()) filtered = test::plain_filter(rail.scan, mode);
  const test::Score score = test::score(rail, filtered);
  state.counters["cracks_kept"] = score.cracks_kept;
  state.counters["crack_samples_kept"] = score.crack_samples_kept;
  state.counters["noise_removed"] = score.noise_removed;
}

void filter(benchmark::State& state, Mode mode, FilterMaker make) try {
  const Piece piece{.rows = rail.scan.rows, .pitch = rail.scan.columns, .mode = mode};
  const auto made = make(piece);
  std::ranges::copy(rail.scan.bytes(1, piece.pitch), made->input().begin());
  double with_transfers = 0;
  while (state.KeepRunning()) {
    const Filter::Result result = made->apply(piece.pitch, passes_of(mode));
    state.SetIterationTime(result.compute_seconds);
    with_transfers += result.with_transfers_seconds;
  }
  state.counters["with_transfers_us"] = 1e6 * with_transfers / state.iterations();
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

BENCHMARK_CAPTURE(plain_loops, conservative, Mode::conservative)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(plain_loops, four_pass, Mode::four_pass)->Unit(benchmark::kMicrosecond);

void own_time(benchmark::internal::Benchmark* cases) {
  cases->UseManualTime()->Unit(benchmark::kMicrosecond);
}

BENCHMARK_CAPTURE(filter, conservative_cpu, Mode::conservative, make_cpu_filter)->Apply(own_time);
BENCHMARK_CAPTURE(filter, four_pass_cpu, Mode::four_pass, make_cpu_filter)->Apply(own_time);
#ifdef CAMTRIG_CUDA
BENCHMARK_CAPTURE(filter, conservative_gpu, Mode::conservative, make_gpu_filter)->Apply(own_time);
BENCHMARK_CAPTURE(filter, four_pass_gpu, Mode::four_pass, make_gpu_filter)->Apply(own_time);
#endif

}  // namespace
}  // namespace camtrig
