#include "capture/sim/sensor.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "capture/sim/random.hpp"
#include "core/vectors.hpp"

namespace camtrig::sim {
namespace {

/// The response of the top left 2x2 pixels to white light.
constexpr std::array<float, 4> response_of(Mosaic mosaic) {
  constexpr float red = 0.7F;
  constexpr float blue = 0.5F;
  switch (mosaic) {
    case Mosaic::rggb: return {red, 1, 1, blue};
    case Mosaic::bggr: return {blue, 1, 1, red};
    case Mosaic::grbg: return {1, red, blue, 1};
    default: return {1, blue, red, 1};
  }
}

void read_out(std::span<const float> row, const float* normals, const Noise& noise, float offset,
              float top, std::uint16_t* levels) {
  const auto read_variance = static_cast<float>(noise.read * noise.read);
  const auto shot_variance = static_cast<float>(noise.shot * noise.shot);
  for (std::size_t x = 0; x < row.size(); ++x) {
    const float deviation = std::sqrt(read_variance + shot_variance * row[x]);
    const float level = (row[x] + offset + deviation * normals[x]) * top + 0.5F;
    levels[x] = static_cast<int>(std::min(top, std::max(0.0F, level)));
  }
}

}  // namespace

Sensor::Sensor(const Scene& scene)
    : scene_(scene), full_scale_((1U << scene.bits) - 1), normals_(scene.width + 1) {
  const std::size_t pixels = scene.width * scene.height;
  hot_pixels_.resize(static_cast<std::size_t>(std::ceil(scene.hot_pixels * pixels)));
  Random random(scene.seed, Use::defects);
  for (HotPixel& pixel : hot_pixels_)
    pixel = {.index = random.bits() % pixels,
             .dwell = std::llround(std::exp2(random.uniform(0, 7)))};
}

void Sensor::filter_colours(std::span<float> row, int y) const {
  if (scene_.mosaic == Mosaic::none) return;
  const auto response = response_of(scene_.mosaic);
  const float even = response[y % 2 * 2];
  const float odd = response[y % 2 * 2 + 1];
  for (int x = 0; x < scene_.width; ++x) row[x] *= x % 2 ? odd : even;
}

void Sensor::digitise(std::span<const float> row, FrameNumber frame, int y,
                      std::span<std::uint16_t> levels) {
  // Every row of the clip has its own stretch of the sequence, so noise never repeats.
  const std::uint64_t rows_before = static_cast<std::uint64_t>(frame) * scene_.height + y;
  Random(scene_.seed, Use::noise, rows_before * 2 * normals_.size()).fill_normal(normals_);

  const auto offset = static_cast<float>(scene_.black + scene_.banding * normals_.back());
  vectorised(
      [&] { read_out(row, normals_.data(), scene_.noise, offset, full_scale_, levels.data()); });
}

void Sensor::blink(std::span<std::uint16_t> levels, FrameNumber frame) const {
  constexpr double share_of_time_on = 0.3;
  for (const auto& [index, dwell] : hot_pixels_) {
    Random random(scene_.seed, Use::blinking, frame / dwell * levels.size() + index);
    if (random.uniform() < share_of_time_on) levels[index] = full_scale_;
  }
}

}  // namespace camtrig::sim
