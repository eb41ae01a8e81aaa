#include "gpu/ceilings.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "gpu/cub_histogram.hpp"
#include "gpu/kernels.hpp"
#include "gpu/runtime/owners.hpp"

namespace camtrig::gpu {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void finish() { check(cudaDeviceSynchronize(), "finish a benchmark"); }

/// The best of several runs, since a ceiling is wanted.
template <class Work>
double seconds_for(Work work) {
  std::array<double, 6> runs{};
  for (double& run : runs) {
    const auto start = Clock::now();
    work();
    finish();
    run = Seconds(Clock::now() - start).count();
  }
  return std::ranges::min(runs);
}

void upload(std::byte* to, const std::byte* from, std::size_t bytes,
            cudaStream_t stream = nullptr) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream), "copy frames");
}

DeviceArray<std::byte> copy_of(const Arena& arena) {
  auto copy = make_device_array<std::byte>(arena.bytes().size());
  upload(copy.get(), arena[0], arena.bytes().size());
  finish();
  return copy;
}

}  // namespace

double link_speed(const Arena& arena) {
  const auto copy = copy_of(arena);
  const std::size_t bytes = arena.bytes().size();
  return static_cast<double>(bytes) / seconds_for([&] { upload(copy.get(), arena[0], bytes); });
}

double resident_speed(const Arena& arena, const Plan& plan) {
  constexpr Slot most_frames_a_launch = 65535;
  constexpr int launches = 8;
  const auto copy = copy_of(arena);
  const Frames frames{copy.get(), Arena::slot_bytes(plan.layout), nullptr,
                      static_cast<int>(std::min(arena.slots(), most_frames_a_launch))};
  const auto sums = make_device_array<std::uint32_t>(std::size_t{1} * frames.count * plan.size);
  const Device device = current_device();
  prepare_measure(plan.layout.packing, device);
  const MeasureShape shape = shape_for(plan, frames.count, device);
  return static_cast<double>(launches * plan.layout.bytes() * frames.count) / seconds_for([&] {
           for (int i = 0; i < launches; ++i) {
             clear_counters(plan, frames.count, sums.get(), nullptr);
             launch_measure(plan, shape, frames, sums.get(), nullptr);
           }
         });
}

CubSpeed cub_speed(const Arena& arena, const FrameLayout& layout) {
  constexpr int bins = 256;
  const int frames = static_cast<int>(std::min<Slot>(arena.slots(), 2048));
  const auto copy = copy_of(arena);
  const auto counts = make_device_array<std::uint32_t>(frames * bins);
  const auto host_counts = make_mapped_array<std::uint32_t>(frames * bins);
  const std::array streams{make_stream(), make_stream(), make_stream(), make_stream()};
  std::size_t scratch_bytes = 0;
  cub_histogram(nullptr, scratch_bytes, layout, copy.get(), counts.get(), bins, nullptr);
  std::array<DeviceArray<std::byte>, 4> scratch;
  for (auto& memory : scratch) memory = make_device_array<std::byte>(scratch_bytes);

  const auto on_card = [&](int frame) { return copy.get() + frame * Arena::slot_bytes(layout); };
  const auto count = [&](int frame, int lane) {
    cub_histogram(scratch[lane].get(), scratch_bytes, layout, on_card(frame),
                  counts.get() + frame * bins, bins, streams[lane].get());
  };
  const auto copy_and_count = [&](int frame, int lane) {
    upload(on_card(frame), arena[frame], layout.bytes(), streams[lane].get());
    count(frame, lane);
    check(
        cudaMemcpyAsync(host_counts.get() + frame * bins, counts.get() + frame * bins,
                        bins * sizeof(std::uint32_t), cudaMemcpyDeviceToHost, streams[lane].get()),
        "return histograms");
  };
  const auto alone = [&](int frame, int /*lane*/ = 0) {
    copy_and_count(frame, 0);
    check(cudaStreamSynchronize(streams[0].get()), "run CUB's histogram");
  };
  const auto fps = [&](auto each) {
    return frames / seconds_for([&] {
             for (int frame = 0; frame < frames; ++frame) each(frame, frame % 4);
           });
  };

  CubSpeed speed{fps(alone), fps(copy_and_count), fps(count) * static_cast<double>(layout.bytes())};
  auto due = Clock::now();
  for (int frame = 0; frame < 2000; ++frame) {
    while (Clock::now() < due) {
    }
    const auto start = Clock::now();
    alone(frame % frames);
    speed.latencies.push_back(Seconds(Clock::now() - start).count());
    due = start + std::chrono::microseconds(200);
  }
  return speed;
}

}  // namespace camtrig::gpu
