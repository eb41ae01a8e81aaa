#include "gpu/measure_shape.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace camtrig::gpu {
namespace {

constexpr int warp = 32;
int knob(const char* n, int d) {
  const char* v = getenv(n);
  return v ? atoi(v) : d;
}

int divide_up(int count, int by) { return (count + by - 1) / by; }

}  // namespace

MeasureShape shape_for(const Plan& plan, int frames, const Device& device) {
  static const int lone_threads = knob("K_THREADS", 64), waves = knob("K_WAVES", 8),
                   lone_blocks = knob("K_BLOCKS", 2);
  const int tiles = static_cast<int>(tiles_under(plan.bounds).area());
  const int shared_words = device.max_shared_bytes / 4;
  MeasureShape shape;
  shape.windows = std::max(1, divide_up(plan.counters, shared_words));
  shape.window = std::max(1, divide_up(plan.counters, shape.windows));

  // Few pixels are spread over many small blocks, for latency. Many go in enough large blocks to
  // fill the card several times, so that the last round leaves little of it idle.
  const bool few = std::int64_t{tiles} * frames <= max_measure_threads * device.multiprocessors;
  shape.threads = few && shape.window <= 1024 ? lone_threads : max_measure_threads;
  shape.threads = std::min(shape.threads, divide_up(tiles, warp) * warp);
  const int wanted_blocks = device.multiprocessors * (few ? lone_blocks : waves);
  // Clearing and adding up the counters must stay a small part of a block's work.
  const int least_tiles = std::max(shape.threads, shape.window / 16);
  shape.blocks_per_frame =
      std::min(divide_up(tiles, least_tiles), divide_up(wanted_blocks, frames));

  const int pixels = tile_side * tile_side * divide_up(tiles, shape.blocks_per_frame);
  const int room = std::min(pixels / 8, shared_words / 3);
  shape.copies = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(room / shape.window, 1, warp))));
  return shape;
}

}  // namespace camtrig::gpu
