#include "capture/sim/scene.hpp"

#include <algorithm>
#include <string_view>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// The backdrop and the frame being rendered stay in memory.
constexpr double max_pixels = 4096 * 4096;
constexpr double max_frames = 1e15;
constexpr double max_hz = 1e9;

void check_range(std::string_view what, double value, double low, double high) {
  const bool inside = value >= low && value <= high;
  if (!inside)
    throw UsageError("a simulated scene's {} cannot be {}: use {} to {}", what, value, low, high);
}

void check_light(const Scene& scene) {
  check_range("brightness", scene.brightness, 0, 100);
  if (scene.mottle) {
    check_range("mottle depth", scene.mottle->depth, 0, 1);
    check_range("mottle size", scene.mottle->size, 1, max_frame_side);
  }
  for (const auto& flicker : {scene.flicker, scene.second_lamp}) {
    if (!flicker) continue;
    check_range("flicker depth", flicker->depth, 0, 1);
    check_range("flicker frequency", flicker->hz, 0, max_hz);
  }
  if (scene.led) {
    check_range("LED depth", scene.led->depth, 0, 1);
    check_range("LED frequency", scene.led->hz, 1e-3, max_hz);
    check_range("LED duty", scene.led->duty, 0, 1);
  }
  if (scene.drift) {
    check_range("drift", scene.drift->change, -1, 100);
    check_range("drift time in frames", scene.drift->frames, 1, max_frames);
  }
  for (const sim::Step& step : scene.steps) check_range("step factor", step.factor, 0, 100);
}

void check_camera(const Scene& scene) {
  check_range("width", scene.width, 1, max_frame_side);
  check_range("height", scene.height, 1, max_frame_side);
  check_range("number of pixels", 1.0 * scene.width * scene.height, 1, max_pixels);
  check_range("bits", scene.bits, 8, 16);
  check_range("fps", scene.fps, 1e-3, 1e8);
  check_range("exposure", scene.exposure, 1e-3, 1);
  check_range("rolling shutter", scene.rolling_shutter, 0, 1);
  check_range("read noise", scene.noise.read, 0, 1);
  check_range("shot noise", scene.noise.shot, 0, 1);
  check_range("black level", scene.black, 0, 1);
  check_range("banding", scene.banding, 0, 1);
  check_range("share of hot pixels", scene.hot_pixels, 0, 0.1);
  if (scene.shake) {
    check_range("shake", scene.shake->pixels, 0, 16);
    check_range("shake frequency", scene.shake->hz.value_or(0), 0, max_hz);
  }
  if (scene.compression) {
    check_range("quantiser step", scene.compression->step, 1e-6, 1);
    check_range("key frame interval", scene.compression->key_every, 1, 1000);
  }
}

}  // namespace

void check_scene(const Scene& scene) {
  check_camera(scene);
  check_light(scene);
  check_range("number of frames", scene.frames.value_or(1), 1, max_frames);
  for (const sim::Happening& happening : scene.happenings) {
    check_range("first frame of a happening", happening.first, 0, max_frames);
    check_range("interval of a happening", happening.every, 0, max_frames);
    check_range("length of a happening", happening.frames.value_or(1), 1, max_frames);
    check_range("contrast of a happening", happening.contrast.value_or(0), -1, 100);
    check_range("speed of a happening", happening.speed.value_or(1), 1e-6, max_frame_side);
  }
}

std::vector<FrameNumber> event_frames(const Scene& scene, FrameNumber end) {
  end = std::min(end, scene.frames.value_or(end));
  std::vector<FrameNumber> events;
  for (const sim::Happening& happening : scene.happenings) {
    for (FrameNumber frame = happening.first; frame < end; frame += happening.every) {
      events.push_back(frame);
      if (happening.every <= 0) break;
    }
  }
  std::ranges::sort(events);
  events.erase(std::ranges::unique(events).begin(), events.end());
  return events;
}

}  // namespace camtrig
