// The whole motion rule on one core: measuring, scoring, learning and judging.

#include <benchmark/benchmark.h>

#include <numeric>

#include "capture/sim/named_scenes.hpp"
#include "capture/sim/simulator.hpp"
#include "tests/motion/rig.hpp"

namespace camtrig {
namespace {

/// Arguments: width, height, bits, fps.
void motion_rule(benchmark::State& state, const char* scene_name) {
  // A whole number of flicker periods, and more than the caches hold at the larger size.
  constexpr Slot slots = 200;
  constexpr int batch = 16;
  Simulator simulator(named_scene(scene_name, {.width = state.range(0),
                                               .height = state.range(1),
                                               .bits = state.range(2),
                                               .fps = state.range(3)}));
  const ClipInfo& info = simulator.info();
  test::Rig rig(info.layout, *info.fps, {.batch = batch}, slots);
  for (Slot slot = 0; slot < slots; ++slot) simulator.read(rig.pixels(slot));

  std::int64_t frames = 0;
  std::array<Slot, batch> next{};
  const auto judge_batch = [&] {
    const std::span taken = std::span(next).first(rig.room());
    for (Slot& slot : taken) slot = frames++ % slots;
    rig.judge(taken);
  };
  while (frames < test::epoch_frames(*info.fps)) judge_batch();
  const std::int64_t learnt = frames;
  for ([[maybe_unused]] const auto turn : state) judge_batch();
  state.SetBytesProcessed((frames - learnt) * info.layout.bytes());
  state.counters["events"] = rig.events().size();
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->Args({1280, 1024, 8, 5000})
      ->Args({1280, 1024, 8, 1000})
      ->Args({256, 256, 8, 5000})
      ->Args({256, 256, 8, 1000});
}

BENCHMARK_CAPTURE(motion_rule, flicker, "flicker")->Apply(sizes)->Args({1280, 1024, 12, 5000});
BENCHMARK_CAPTURE(motion_rule, dark_banding, "dark+banding")->Apply(sizes);

}  // namespace
}  // namespace camtrig
