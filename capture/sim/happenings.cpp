#include "capture/sim/happenings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "capture/sim/random.hpp"

namespace camtrig::sim {
namespace {

struct Habit {
  double contrast;
  std::int64_t frames;
  bool either_sign = true;
  bool stays = false;  ///< One object goes to and fro, instead of a new one coming each time.
};

constexpr Habit habit_of(Kind kind) {
  switch (kind) {
    case Kind::drop: return {.contrast = -0.7, .frames = 60, .either_sign = false};
    case Kind::large: return {.contrast = 0.4, .frames = 60};
    case Kind::speck: return {.contrast = 0.3, .frames = 20};
    case Kind::patch: return {.contrast = 0.06, .frames = 20};
    case Kind::streak: return {.contrast = 0.5, .frames = 1};
    case Kind::creeper:
    case Kind::arrival: return {.contrast = 0.4, .frames = 20, .stays = true};
    case Kind::flash: return {.contrast = 0.3, .frames = 1, .either_sign = false};
    default: return {.contrast = 0, .frames = 3, .either_sign = false};
  }
}

/// One happening as it stands in one frame.
class Act {
 public:
  Act(const Scene& scene, const Backdrop& backdrop, std::size_t index, FrameNumber frame,
      Point shake, std::vector<Figure>& figures)
      : scene_(scene),
        backdrop_(backdrop),
        happening_(scene.happenings[index]),
        habit_(habit_of(happening_.kind)),
        shake_(shake),
        figures_(figures),
        room_{clear_width(scene), 1.0 * scene.height},
        frames_(happening_.frames.value_or(habit_.frames)),
        round_(happening_.every
                   ? std::max<FrameNumber>(frame - happening_.first, 0) / happening_.every
                   : 0),
        age_(frame - happening_.first - round_ * happening_.every),
        random_(scene.seed, Use::happening, (index << 48) + 16 * (habit_.stays ? 0 : round_)) {
    const double sign = random_.sign();
    contrast_ = happening_.contrast.value_or(habit_.contrast * (habit_.either_sign ? sign : 1));
  }

  void stage() {
    const bool showing = age_ >= 0 && age_ < frames_;
    if (!showing && !habit_.stays && happening_.kind != Kind::flash) return;
    switch (happening_.kind) {
      case Kind::drop: drop(); break;
      case Kind::large: large(); break;
      case Kind::speck: add(square(6)); break;
      case Kind::patch: add(square(32)); break;
      case Kind::streak: streak(); break;
      case Kind::creeper: creeper(); break;
      case Kind::arrival: arrival(); break;
      case Kind::flash: flash(); break;
      case Kind::spark: spark(); break;
    }
  }

 private:
  void add(const Shape& shape) {
    figures_.push_back({shape.moved(shake_), 1 + contrast_});
    if (!happening_.opaque) return;
    const Kind kind = happening_.kind;
    const bool still = kind == Kind::speck || kind == Kind::patch || kind == Kind::streak;
    figures_.back().ground = still ? backdrop_.mean_under(shape) : 0.4 * scene_.brightness;
  }

  /// A centre that keeps something of this size in clear view. It is fractional, so it has no
  /// relation to pixels or tiles.
  Point place(double width, double height) {
    return {random_.uniform(width / 2, room_.x - width / 2),
            random_.uniform(height / 2, room_.y - height / 2)};
  }

  double shorter_side() const { return std::min(room_.x, room_.y); }

  Shape square(double side) {
    side = std::min(side, shorter_side());
    return {place(side, side), side, side};
  }

  /// It is wholly in view in its first frame, and gathers speed.
  void drop() {
    const double size = std::min(std::max(8.0, shorter_side() / 10), shorter_side());
    const double progress = 1.0 * age_ / frames_;
    const Point centre{place(size, size).x, size / 2 + room_.y * progress * (1 + progress) / 2};
    const Shape body{.centre = centre, .width = size, .height = size, .round = true};
    add(body);
    Shape highlight = body.moved({shake_.x - size / 6, shake_.y - size / 6});
    highlight.width = highlight.height = size / 4;
    figures_.push_back({highlight, 4});
  }

  void large() {
    const double width = scene_.width / 3.0;
    const double height = scene_.height / 3.0;
    const double speed = std::max(2.0, (scene_.width + width) / (frames_ + 1));
    add({{speed * (age_ + 1) - width / 2, place(0, height).y}, width, height});
  }

  void streak() {
    const double length = std::min(64.0, shorter_side());
    const double angle = random_.uniform(0, std::numbers::pi);
    add({place(length, length), length, 1, {std::cos(angle), std::sin(angle)}});
  }

  /// How far along a path of `steps` frames an object is. Every other round it goes back.
  std::int64_t steps_taken(std::int64_t steps) const {
    const auto taken = std::clamp<std::int64_t>(age_ + 1, 0, steps);
    return round_ % 2 ? steps - taken : taken;
  }

  /// How many frames of motion fit into `distance`, and before the next round.
  std::int64_t steps_within(double distance, double speed) const {
    const auto longest = happening_.every ? std::min(frames_, happening_.every) : frames_;
    return std::clamp<std::int64_t>(distance / speed, 1, longest);
  }

  double mover_side() const { return std::min(16.0, shorter_side() / 2); }

  void creeper() {
    const double speed = happening_.speed.value_or(2);
    const double side = mover_side();
    const std::int64_t steps = steps_within(room_.x - side, speed);
    const Shape halfway{place(side + speed * steps, side), side, side};
    add(halfway.moved({speed * (steps_taken(steps) - steps / 2.0), 0}));
  }

  void arrival() {
    const double speed = happening_.speed.value_or(4);
    const double side = mover_side();
    const double lead = random_.uniform();
    const std::int64_t taken = steps_taken(steps_within(0.75 * room_.x, speed));
    if (taken > 0) add({{speed * taken + lead - side / 2, place(0, side).y}, side, side});
  }

  /// With a rolling shutter, the rows above some row catch it a frame later than the rest.
  void flash() {
    const double split =
        scene_.rolling_shutter > 0 ? std::round(scene_.height * random_.uniform(0.25, 0.7)) : 0;
    const auto light_rows = [&](double top, double bottom) {
      const Shape rows{{scene_.width / 2.0, (top + bottom) / 2}, 1.0 * scene_.width, bottom - top};
      if (bottom > top) figures_.push_back({rows, 1 + contrast_});
    };
    if (age_ >= 0 && age_ < frames_) light_rows(split, scene_.height);
    if (age_ >= 1 && age_ <= frames_) light_rows(0, split);
  }

  /// It lies on whole pixels, so that a rule's count of bright ones is known.
  void spark() {
    Shape shape = square(4);
    shape.centre = {std::round(shape.centre.x), std::round(shape.centre.y)};
    figures_.push_back({.shape = shape, .factor = 0, .glow = 0.95});
  }

  const Scene& scene_;
  const Backdrop& backdrop_;
  const Happening& happening_;
  Habit habit_;
  Point shake_;
  std::vector<Figure>& figures_;
  Point room_;  ///< The size of the part of the frame where objects can be seen.
  std::int64_t frames_;
  std::int64_t round_;  ///< Counts repetitions from 0.
  std::int64_t age_;    ///< Frames since this round began; negative before the first.
  Random random_;       ///< Gives the same values in every frame of a round.
  double contrast_;
};

}  // namespace

void stage_happenings(const Scene& scene, const Backdrop& backdrop, FrameNumber frame, Point shake,
                      std::vector<Figure>& figures) {
  figures.clear();
  for (std::size_t index = 0; index < scene.happenings.size(); ++index)
    Act(scene, backdrop, index, frame, shake, figures).stage();
}

}  // namespace camtrig::sim
