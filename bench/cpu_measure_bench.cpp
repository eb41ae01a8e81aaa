// The CPU measure pass on one thread, beside OpenCV's calcHist. Cases are named
// work/code/format/size/picture/memory; choose among them with --benchmark_filter.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <random>
#include <string_view>
#include <vector>

#include "core/page_buffer.hpp"
#include "trigger/cpu/measurer.hpp"

namespace camtrig {
namespace {

template <class T>
struct Named {
  std::string_view name;
  T value;
};

/// A picture gives a brightness from 0 to 1 for a place and a random number in that range.
using Picture = double (*)(int x, int y, double random);

double flat(int /*x*/, int /*y*/, double /*random*/) { return 0.4; }
double noise(int /*x*/, int /*y*/, double random) { return random; }
double scene(int x, int y, double random) {
  return 0.45 + 0.3 * std::sin(x / 90.0) * std::cos(y / 70.0) + 0.03 * random;
}

struct Footage {
  FrameLayout layout;
  Picture picture;
  std::size_t ring_bytes;  ///< Frames take turns over this much memory.
};

/// Copies of one frame, end to end.
class Ring {
 public:
  explicit Ring(const Footage& footage)
      : frame_bytes_(footage.layout.bytes()),
        frames_(std::max<std::size_t>(1, footage.ring_bytes / frame_bytes_)),
        memory_(frames_ * frame_bytes_ + 64) {
    draw(footage.layout, footage.picture);
    for (std::size_t i = 1; i < frames_; ++i)
      std::copy_n(memory_.data(), frame_bytes_, memory_.data() + i * frame_bytes_);
  }

  std::byte* next() {
    if (++current_ == frames_) current_ = 0;
    return memory_.data() + current_ * frame_bytes_;
  }

 private:
  /// Writes levels as a little-endian bit stream, which suits bytes, words and Mono12p alike.
  void draw(const FrameLayout& layout, Picture picture) {
    std::minstd_rand engine(layout.width);
    std::uniform_real_distribution<double> random;
    const std::size_t pixel_bits = packed_bytes(layout.packing, 8);
    std::size_t bit = 0;
    for (int y = 0; y < layout.height; ++y) {
      for (int x = 0; x < layout.width; ++x, bit += pixel_bits) {
        const int level = static_cast<int>(picture(x, y, random(engine)) * (1 << layout.bits));
        memory_.data()[bit / 8] |= static_cast<std::byte>(level << bit % 8);
        memory_.data()[bit / 8 + 1] |= static_cast<std::byte>(level >> (8 - bit % 8));
      }
    }
  }

  std::size_t frame_bytes_;
  std::size_t frames_;
  std::size_t current_ = 0;
  PageBuffer memory_;
};

template <class Work>
void time_frames(benchmark::State& state, const Footage& footage, Work work) {
  Ring ring(footage);
  while (state.KeepRunning()) work(ring.next());
  state.counters["bytes"] = {static_cast<double>(footage.layout.bytes()),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void time_measurer(benchmark::State& state, const Footage& footage, std::vector<Measure> measures,
                   std::int64_t target) {
  for (Measure& measure : measures) measure.region = footage.layout.whole();
  const Plan plan = make_plan(footage.layout, measures);
  hwy::SetSupportedTargetsForTest(target);
  Measurer measurer(plan);
  std::vector<std::uint32_t> sums(plan.size);
  time_frames(state, footage, [&](const std::byte* frame) {
    std::fill_n(sums.begin(), plan.counters, 0);
    measurer.measure(frame, sums.data());
  });
}

void time_calc_hist(benchmark::State& state, const Footage& footage, int bins) {
  const FrameLayout& layout = footage.layout;
  const std::vector<float> range{0, static_cast<float>(1 << layout.bits)};
  const float* ranges = range.data();
  cv::Mat counts;
  time_frames(state, footage, [&](std::byte* frame) {
    const cv::Mat image(layout.height, layout.width, layout.bits == 8 ? CV_8U : CV_16U, frame);
    cv::calcHist(&image, 1, nullptr, cv::noArray(), counts, 1, &bins, &ranges);
  });
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
void register_works(const Named<Footage>& footage) {
  using enum MeasureKind;
  const FrameLayout& layout = footage.value.layout;
  const Measure tiles{.kind = tile_sums};
  const Measure bins64{.kind = histogram, .bins = 64};
  const std::vector<Named<std::vector<Measure>>> works{
      {"histogram64", {bins64}},
      {"histogram256", {{.kind = histogram, .bins = 256}}},
      {"every_level", {{.kind = histogram, .bins = layout.full_scale() + 1}}},
      {"tile_counts", {{.kind = tile_counts, .low = 100, .high = 200}}},
      {"tile_sums", {tiles}},
      {"tiles_and_histogram64", {tiles, bins64}}};

  for (const auto& [work, measures] : works) {
    const int bins = static_cast<int>(measures.front().bins);
    if (bins > 0 && (layout.packing == Packing::byte || layout.packing == Packing::word)) {
      benchmark::RegisterBenchmark(fmt::format("{}/calcHist/{}", work, footage.name).c_str(),
                                   time_calc_hist, footage.value, bins);
    }
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      benchmark::RegisterBenchmark(
          fmt::format("{}/{}/{}", work, hwy::TargetName(target), footage.name).c_str(),
          time_measurer, footage.value, measures, target);
    }
  }
}

void register_footage(const Named<FrameLayout>& format) {
  const FrameLayout& layout = format.value;
  for (const auto& [picture_name, picture] :
       {Named<Picture>{"flat", flat}, {"noise", noise}, {"scene", scene}}) {
    for (const auto& [memory, bytes] : {Named<std::size_t>{"cache", 0}, {"dram", 256 << 20}}) {
      register_works({fmt::format("{}/{}x{}/{}/{}", format.name, layout.width, layout.height,
                                  picture_name, memory),
                      {layout, picture, bytes}});
    }
  }
}

}  // namespace
}  // namespace camtrig

int main(int argc, char** argv) {
  using namespace camtrig;
  cv::setNumThreads(1);
  for (const auto& [width, height] : {std::pair{128, 64}, {256, 256}, {1280, 1024}, {4096, 3072}}) {
    register_footage({"Mono8", make_layout(width, height, 8)});
    register_footage({"Mono12", make_layout(width, height, 12)});
    register_footage({"Mono12p", make_layout(width, height, 12, Packing::lsb12)});
    register_footage({"Mono16", make_layout(width, height, 16)});
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
