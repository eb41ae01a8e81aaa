// Image operations on batches of 1280x1024 frames: OpenCV on one core, and the GPU from host memory
// to host memory. The counters are microseconds a frame.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstring>

#include "processing/image/chain.hpp"
#include "processing/image/engine.hpp"
#include "tests/image/scene.hpp"

namespace camtrig {
namespace {

using namespace image;

const std::vector<std::vector<std::string>> chains{
    {"median:3", "gaussian:5", "sobel", "otsu", "close:3"},
    {"gaussian:5", "median:3", "sharpen", "otsu", "open:3"},
    {"median:3", "equalise", "gaussian:5", "canny", "dilate:3"},
    {"median:3", "gaussian:5", "otsu", "open:3", "components"},
    // clang-format off
    {"gaussian:5"}, {"gaussian:15"}, {"gaussian:127"}, {"box:3"}, {"box:31"}, {"median:3"},
    {"median:5"}, {"median:7"}, {"median:15"}, {"median:127"}, {"sharpen"}, {"threshold:99"},
    {"otsu"}, {"adaptive"}, {"sobel"}, {"laplacian"}, {"canny"}, {"erode:3"}, {"erode:127"},
    {"equalise"}, {"minmax"}};
// clang-format on

void run_chain(benchmark::State& state, EngineMaker make) try {
  const auto bits = static_cast<int>(state.range(0));
  const std::vector<std::string>& ops = chains.at(state.range(1));
  const FrameLayout layout = make_layout(1280, 1024, bits);
  const cv::Mat frame = test::scene({layout.width, layout.height}, bits, 1);
  const auto engine = make({make_chain({.ops = ops}, Footage{bits}), layout, 1000, 1});
  const std::span<std::byte> batch = engine->memory(0);
  const auto frames = static_cast<int>(batch.size() / layout.bytes());
  while (state.KeepRunning()) {
    for (int i = 0; i < frames; ++i)
      std::memcpy(&batch[i * layout.bytes()], frame.data, layout.bytes());
    engine->process(0, frames);
  }
  const double scale = 1e6 / frames / state.iterations();
  state.counters["compute"] = engine->seconds().compute * scale;
  state.counters["with_transfers"] = engine->seconds().with_transfers * scale;
  state.SetLabel(fmt::to_string(fmt::join(ops, ",")));
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

void every_chain(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"bits", "chain"})
      ->ArgsProduct({{8, 16}, benchmark::CreateDenseRange(0, std::ssize(chains) - 1, 1)})
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(run_chain, cpu, make_cpu_engine)->Apply(every_chain);
#ifdef CAMTRIG_CUDA
BENCHMARK_CAPTURE(run_chain, gpu, make_gpu_engine)->Apply(every_chain);
#endif

}  // namespace
}  // namespace camtrig
