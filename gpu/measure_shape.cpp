#include "gpu/measure_shape.hpp"

#include <algorithm>
#include <bit>

namespace camtrig::gpu {
namespace {

constexpr int warp = 32;

int divide_up(int count, int by) { return (count + by - 1) / by; }

}  // namespace

bool leaves_room(const Plan& plan, int frames, const Device& device) {
  return tiles_under(plan.bounds).area() * frames <= max_measure_threads * device.multiprocessors;
}

MeasureShape shape_for(const Plan& plan, int frames, const Device& device) {
  const int tiles = static_cast<int>(tiles_under(plan.bounds).area());
  const int shared_words = max_counter_bytes(device) / 4;
  MeasureShape shape;
  shape.windows = std::max(1, divide_up(plan.counters, shared_words));
  shape.window = std::max(1, divide_up(plan.counters, shape.windows));

  // Few pixels are spread over many small blocks, for latency. Many go in enough large blocks to
  // fill the card several times, so that the last round leaves little of it idle.
  const bool few = leaves_room(plan, frames, device);
  shape.threads = few && shape.window <= 1024 ? 128 : max_measure_threads;
  shape.threads = std::min(shape.threads, divide_up(tiles, warp) * warp);
  const int wanted_blocks = device.multiprocessors * (few ? 2 : 16);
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
