#include "capture/sim/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "capture/sim/block_codec.hpp"
#include "core/vectors.hpp"

namespace camtrig {
namespace {

ClipInfo describe(const Scene& scene) {
  check_scene(scene);
  FrameLayout layout = make_layout(scene.width, scene.height, scene.bits);
  layout.mosaic = scene.mosaic;
  return {.format = "simulator", .layout = layout, .fps = scene.fps, .frames = scene.frames};
}

void narrow(std::span<const std::uint16_t> levels, std::byte* pixels) {
  std::ranges::transform(levels, pixels, [](int level) { return std::byte(level); });
}

}  // namespace

Renderer::Renderer(Scene scene)
    : scene_(std::make_shared<Scene>(std::move(scene))),
      backdrop_(std::make_shared<sim::Backdrop>(*scene_)),
      lighting_(*scene_),
      sensor_(*scene_),
      row_(scene_->width) {}

void Renderer::render(FrameNumber frame, std::span<std::byte> pixels) {
  if (scene_->compression)
    decode(frame);
  else
    expose(frame);
  const auto& levels = scene_->compression ? decoded_ : exposed_;
  if (scene_->bits > 8)
    std::memcpy(pixels.data(), levels.data(), std::span(levels).size_bytes());
  else
    vectorised([&] { narrow(levels, pixels.data()); });
}

void Renderer::expose(FrameNumber frame) {
  exposed_.resize(row_.size() * scene_->height);
  const sim::Point shake = sim::shake_offset(*scene_, frame);
  sim::stage_happenings(*scene_, *backdrop_, frame, shake, figures_);
  sim::Lighting::Gain gain;
  for (int y = 0; y < scene_->height; ++y) {
    if (y == 0 || scene_->rolling_shutter > 0) gain = lighting_.gain(frame, y);
    backdrop_->draw(row_, y, shake);
    for (const sim::Figure& figure : figures_)
      if (figure.ground)
        figure.shape.paint(
            row_, y, [&](int /*x*/, float /*behind*/) { return figure.factor * *figure.ground; });
    lighting_.apply(row_, y, gain);
    sensor_.filter_colours(row_, y);
    for (const sim::Figure& figure : figures_)
      if (!figure.ground)
        figure.shape.paint(row_, y,
                           [&](int /*x*/, float lit) { return figure.factor * lit + figure.glow; });
    sensor_.digitise(row_, frame, y, std::span(exposed_).subspan(y * row_.size(), row_.size()));
  }
  sensor_.blink(exposed_, frame);
}

void Renderer::decode(FrameNumber frame) {
  decoded_.resize(row_.size() * scene_->height);
  const FrameNumber key = frame - frame % scene_->compression->key_every;
  if (decoded_frame_ < key || decoded_frame_ > frame) decoded_frame_ = key - 1;
  while (decoded_frame_ < frame) {
    expose(++decoded_frame_);
    sim::transcode(*scene_, decoded_frame_ == key, exposed_, decoded_);
  }
}

Simulator::Simulator(Scene scene) : info_(describe(scene)), renderer_(std::move(scene)) {}

std::optional<FrameStamp> Simulator::read(std::span<std::byte> pixels) {
  const Scene& scene = renderer_.scene();
  if (next_ == scene.frames) return std::nullopt;
  if (!ahead_ || !ahead_->take(pixels)) render(next_, pixels);
  const std::chrono::nanoseconds exposure{std::llround(1e9 * scene.exposure / scene.fps)};
  return FrameStamp{.number = next_++, .exposure = exposure};
}

void Simulator::render_ahead() {
  if (!info_.frames || renderer_.scene().compression) return;
  ahead_.emplace(info_.layout.bytes(), *info_.frames,
                 [own = renderer_](std::size_t frame, std::span<std::byte> pixels) mutable {
                   own.render(static_cast<FrameNumber>(frame), pixels);
                   return true;
                 });
}

}  // namespace camtrig
