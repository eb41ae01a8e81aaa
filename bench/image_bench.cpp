// Image operations on batches of 1280x1024 frames: OpenCV on one core, and the GPU from host memory
// to host memory. Cases are named bits/chain/backend; the counters are microseconds a frame.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstring>

#include "processing/image/chain.hpp"
#include "processing/image/engine.hpp"
#include "tests/image/scene.hpp"

namespace camtrig {
namespace {

using namespace image;
using Ops = std::vector<std::string>;

void run_chain(benchmark::State& state, const Ops& ops, int bits, EngineMaker make) try {
  const FrameLayout layout = make_layout(1280, 1024, bits);
  const int frames = static_cast<int>(batch_bytes / layout.bytes());
  const cv::Mat frame = test::scene({layout.width, layout.height}, bits, 1);
  const auto engine = make({make_chain({.ops = ops}, Footage{bits}), layout, 1});
  const std::span<std::byte> batch = engine->allocate(frames);
  double compute = 0;
  double with_transfers = 0;
  while (state.KeepRunning()) {
    for (int i = 0; i < frames; ++i)
      std::memcpy(&batch[i * layout.bytes()], frame.data, layout.bytes());
    const Engine::Result result = engine->process(batch);
    state.SetIterationTime(result.with_transfers_seconds);
    compute += result.compute_seconds;
    with_transfers += result.with_transfers_seconds;
  }
  const double scale = 1e6 / frames / state.iterations();
  state.counters["compute"] = compute * scale;
  state.counters["with_transfers"] = with_transfers * scale;
} catch (const Error& error) {
  state.SkipWithError(error.what());
}

}  // namespace
}  // namespace camtrig

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
int main(int argc, char** argv) {
  using namespace camtrig;
  std::vector<Ops> chains{{"median:3", "gaussian:5", "sobel", "otsu", "close:3"},
                          {"gaussian:5", "median:3", "sharpen", "otsu", "open:3"},
                          {"median:3", "equalise", "gaussian:5", "canny", "dilate:3"},
                          {"median:3", "gaussian:5", "otsu", "open:3", "components"}};
  for (const char* op : {"gaussian:5", "gaussian:15", "box:3", "box:31", "median:3", "median:5",
                         "sharpen", "threshold:99", "otsu", "adaptive", "sobel", "laplacian",
                         "canny", "erode:3", "equalise", "minmax"})
    chains.push_back({op});
  for (const int bits : {8, 16}) {
    for (const Ops& ops : chains) {
      const auto add = [&](const char* backend, EngineMaker make) {
        const std::string name = fmt::format("{}/{}/{}", bits, fmt::join(ops, ","), backend);
        benchmark::RegisterBenchmark(name.c_str(), run_chain, ops, bits, make)->UseManualTime();
      };
      add("cpu", make_cpu_engine);
#ifdef CAMTRIG_CUDA
      add("gpu", make_gpu_engine);
#endif
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
