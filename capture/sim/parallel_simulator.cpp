#include "capture/sim/parallel_simulator.hpp"

#include <algorithm>
#include <thread>

namespace camtrig {
namespace {

/// About a millisecond's work, beside which starting a thread costs little.
constexpr std::int64_t pixels_per_batch = 1 << 20;

std::int64_t frames_per_batch(const Scene& scene) {
  return std::max<std::int64_t>(pixels_per_batch / scene.width / scene.height, 1);
}

}  // namespace

ParallelSimulator::ParallelSimulator(const Scene& scene, int threads)
    : end_(scene.frames.value()), frames_per_batch_(frames_per_batch(scene)) {
  for (int batch = 0; batch < threads; ++batch) lanes_.emplace_back(scene);
  for (int batch = 0; batch < threads; ++batch) start(batch);
}

int ParallelSimulator::threads_for(const Scene& scene) {
  // A compressed frame needs the one before.
  if (!scene.frames || scene.compression) return 1;
  // Each thread has a backdrop, which takes memory, and the time of many frames to paint.
  constexpr std::int64_t most_backdrop_pixels = 1 << 24;
  constexpr std::int64_t least_batches_each = 64;
  return static_cast<int>(std::max<std::int64_t>(
      1, std::min({std::int64_t{std::thread::hardware_concurrency()},
                   most_backdrop_pixels / scene.width / scene.height,
                   *scene.frames / frames_per_batch(scene) / least_batches_each})));
}

std::optional<FrameStamp> ParallelSimulator::read(std::span<std::byte> pixels) {
  if (next_ == end_) return std::nullopt;
  const std::int64_t batch = next_ / frames_per_batch_;
  const std::int64_t place = next_ % frames_per_batch_;
  Lane& lane = lane_of(batch);
  if (place == 0) lane.rendered.get();
  const std::size_t bytes = info().layout.bytes();
  std::copy_n(&lane.frames[place * bytes], bytes, pixels.begin());
  if (place + 1 == frames_per_batch_) start(batch + std::ssize(lanes_));
  return lane.simulator.stamp_of(next_++);
}

void ParallelSimulator::start(std::int64_t batch) {
  const FrameNumber first = batch * frames_per_batch_;
  const std::int64_t count = std::min(frames_per_batch_, end_ - first);
  if (count <= 0) return;
  Lane& lane = lane_of(batch);
  lane.rendered = std::async(std::launch::async, [&lane, first, count] {
    const std::size_t bytes = lane.simulator.info().layout.bytes();
    lane.frames.resize(count * bytes);
    for (std::int64_t place = 0; place < count; ++place)
      lane.simulator.render(first + place, std::span(lane.frames).subspan(place * bytes, bytes));
  });
}

}  // namespace camtrig
