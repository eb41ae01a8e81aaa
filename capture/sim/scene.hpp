#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/frame.hpp"
#include "core/frame_layout.hpp"

// Grey levels here are shares of full scale, so a scene looks alike at every depth. Phases,
// positions and signs come from the scene's seed.

namespace camtrig {
namespace sim {

/// The light is multiplied by 1 + depth sin(2 pi hz t).
struct Flicker {
  double depth = 0.2;
  double hz = 100;
};

/// A lamp dimmed by switching. A frame gets the light that falls within its exposure.
struct Led {
  double depth = 0.8;  ///< The share of the light that is gone while it is off.
  double hz = 1373;
  double duty = 0.5;
};

/// The light changes by `change` over `frames` frames, then returns as slowly, and so on.
struct Drift {
  double change = 0.15;
  std::int64_t frames = 1000;
};

/// From `frame` on, the picture is `factor` times as bright.
struct Step {
  FrameNumber frame = 0;
  double factor = 1.15;
};

/// The picture moves by up to `pixels` each way along each axis.
struct Shake {
  double pixels = 0.25;
  std::optional<double> hz;  ///< A sinusoid. If absent, a random place in every frame.
};

/// A pixel that should read s has the variance read^2 + shot^2 s.
struct Noise {
  double read = 0.003;
  double shot = 0.01;  ///< A full well of 10,000 electrons.
};

/// Smooth blotches all over the backdrop.
struct Mottle {
  double depth = 0.3;  ///< The most by which they brighten or darken it, as a share.
  double size = 6;     ///< In pixels.
};

struct Compression {
  double step = 0.04;  ///< Of the quantiser, for an orthonormal 8x8 DCT.
  int key_every = 25;
};

enum class Kind : std::uint8_t {
  drop,     ///< Falls in at the top and out at the bottom.
  large,    ///< A third of the frame each way; crosses from the left.
  speck,    ///< 6x6 pixels; appears and vanishes.
  patch,    ///< 32x32 pixels; appears and vanishes.
  streak,   ///< One pixel wide, up to 64 long, at any angle.
  creeper,  ///< Rests in view from frame 0, moves 2 pixels a frame, rests. Next time it goes back.
  arrival,  ///< Enters at 4 pixels a frame and comes to rest. Next time it leaves.
  flash,    ///< More light on everything. A rolling shutter splits it over two frames.
  spark,    ///< 4x4 pixels at 95% of full scale, whatever the light.
};

struct Happening {
  Kind kind = Kind::drop;
  FrameNumber first = 0;   ///< The first frame that shows it.
  std::int64_t every = 0;  ///< Frames from one start to the next; 0 for once.
  /// The relative change in brightness; -0.3 is 30% darker. If absent, usual for the kind.
  std::optional<double> contrast;
  /// How long it shows or, at most, moves. If absent, usual for the kind.
  std::optional<std::int64_t> frames;
  /// The object is plain and hides what is behind it, instead of tinting that. Its contrast is with
  /// the mean of what it hides or, if it moves, with the middle of the backdrop's range.
  bool opaque = false;
  std::optional<double> speed;  ///< Of a creeper or an arrival, in pixels a frame.
};

}  // namespace sim

/// The script of a simulated clip.
struct Scene {
  int width = 256;
  int height = 256;
  int bits = 8;
  Mosaic mosaic = Mosaic::none;
  double fps = 1000;
  std::uint64_t seed = 1;
  std::optional<std::int64_t> frames;  ///< Endless if absent.

  double brightness = 1;  ///< At 1 the backdrop spans 0.2 to 0.6.
  bool glare = false;     ///< A saturated spot at the right, which objects keep out of.
  std::optional<sim::Mottle> mottle;
  std::optional<sim::Flicker> flicker;
  /// Gives nearly all the light at the left edge and little at the right.
  std::optional<sim::Flicker> second_lamp;
  std::optional<sim::Led> led;
  std::optional<sim::Drift> drift;
  std::vector<sim::Step> steps;

  double exposure = 0.25;      ///< In frame periods.
  double rolling_shutter = 0;  ///< Frame periods from the top row's exposure to the bottom row's.
  std::optional<sim::Shake> shake;
  sim::Noise noise;
  double black = 0;       ///< What the sensor reads without light.
  double banding = 0;     ///< The deviation of an offset drawn for each row of each frame.
  double hot_pixels = 0;  ///< The share of pixels that blink to full scale.
  std::optional<sim::Compression> compression;

  std::vector<sim::Happening> happenings;
};

/// Throws UsageError unless the scene can be rendered.
void check_scene(const Scene& scene);

/// The frames before `end` at which a happening starts, in order, each once.
std::vector<FrameNumber> event_frames(const Scene& scene, FrameNumber end);

}  // namespace camtrig
