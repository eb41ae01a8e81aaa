#include "capture/sim/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "capture/sim/block_codec.hpp"
#include "core/each_width.hpp"

namespace camtrig {
namespace {

ClipInfo describe(const Scene& scene) {
  check_scene(scene);
  FrameLayout layout = make_layout(scene.width, scene.height, scene.bits);
  layout.mosaic = scene.mosaic;
  return {.format = "simulator", .layout = layout, .fps = scene.fps, .frames = scene.frames};
}

CAMTRIG_EACH_WIDTH void narrow(std::span<const std::uint16_t> levels, std::byte* pixels) {
  std::ranges::transform(levels, pixels, [](int level) { return std::byte(level); });
}

}  // namespace

Simulator::Simulator(Scene scene)
    : scene_(std::move(scene)),
      info_(describe(scene_)),
      backdrop_(scene_),
      lighting_(scene_),
      sensor_(scene_),
      row_(scene_.width),
      exposed_(scene_.width * scene_.height),
      decoded_(scene_.compression ? exposed_.size() : 0) {}

std::optional<FrameStamp> Simulator::read(std::span<std::byte> pixels) {
  if (next_ == scene_.frames) return std::nullopt;
  render(next_, pixels);
  return stamp_of(next_++);
}

FrameStamp Simulator::stamp_of(FrameNumber frame) const {
  const std::chrono::nanoseconds exposure{std::llround(1e9 * scene_.exposure / scene_.fps)};
  return {.number = frame, .exposure = exposure};
}

void Simulator::render(FrameNumber frame, std::span<std::byte> pixels) {
  if (scene_.compression)
    decode(frame);
  else
    expose(frame);
  const auto& levels = scene_.compression ? decoded_ : exposed_;
  if (info_.layout.packing == Packing::word)
    std::memcpy(pixels.data(), levels.data(), info_.layout.bytes());
  else
    narrow(levels, pixels.data());
}

void Simulator::expose(FrameNumber frame) {
  const sim::Point shake = sim::shake_offset(scene_, frame);
  sim::stage_happenings(scene_, backdrop_, frame, shake, figures_);
  sim::Lighting::Gain gain;
  for (int y = 0; y < scene_.height; ++y) {
    if (y == 0 || scene_.rolling_shutter > 0) gain = lighting_.gain(frame, y);
    backdrop_.draw(row_, y, shake);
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

void Simulator::decode(FrameNumber frame) {
  const FrameNumber key = frame - frame % scene_.compression->key_every;
  if (decoded_frame_ < key || decoded_frame_ > frame) decoded_frame_ = key - 1;
  while (decoded_frame_ < frame) {
    expose(++decoded_frame_);
    sim::transcode(scene_, decoded_frame_ == key, exposed_, decoded_);
  }
}

}  // namespace camtrig
