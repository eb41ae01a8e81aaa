#include "capture/sim/backdrop.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "capture/sim/random.hpp"

namespace camtrig::sim {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr int bias = 1000;           // Keeps the margin's coordinates positive.
constexpr double glare_width = 0.3;  // Of the frame's.

struct Panel {
  Shape shape;
  double level = 0;
  double grain = 0;  ///< The amplitude of its texture.
};

std::vector<Panel> scatter_panels(const Scene& scene, Random& random) {
  const double side = std::sqrt(1.0 * scene.width * scene.height);
  std::vector<Panel> panels;
  for (int i = 0; i < 14; ++i) {
    const double angle = i % 2 ? random.uniform(0, turn) : 0;
    const double grain = i % 3 ? 0 : random.uniform(0.04, 0.1);
    panels.push_back(
        {.shape = {.centre = {random.uniform(0, scene.width), random.uniform(0, scene.height)},
                   .width = side * random.uniform(0.1, 0.4),
                   .height = side * random.uniform(0.02, 0.3),
                   .direction = {std::cos(angle), std::sin(angle)},
                   .round = i % 5 == 4},
         .level = random.uniform(0.2 + grain, 0.6 - grain),
         .grain = grain});
  }
  return panels;
}

/// A texture from -1 to 1, with detail of one pixel and of three.
double grain_at(std::uint64_t seed, int x, int y) {
  const auto cell = [&](std::uint64_t size) {
    return Random(seed, Use::grain, size << 48 | (y / size) << 24 | x / size).uniform(-0.5, 0.5);
  };
  return cell(1) + cell(3);
}

/// Random values from -1 to 1 on a grid, joined smoothly.
double blotch_at(std::uint64_t seed, Point at) {
  const auto left = static_cast<std::uint64_t>(at.x);
  const auto top = static_cast<std::uint64_t>(at.y);
  const auto eased = [](double share) { return share * share * (3 - 2 * share); };
  const auto along = [&](std::uint64_t y) {
    const auto node = [&](std::uint64_t x) {
      return Random(seed, Use::grain, y << 24 | x).uniform(-1, 1);
    };
    return std::lerp(node(left), node(left + 1), eased(at.x - left));
  };
  return std::lerp(along(top), along(top + 1), eased(at.y - top));
}

/// So bright that its core stays saturated in dim light.
double glare_at(const Scene& scene, double centre_y, Point pixel) {
  const double x = (pixel.x - clear_width(scene)) / (glare_width / 2 * scene.width) - 1;
  const double y = (pixel.y - centre_y) / (0.25 * scene.height);
  const double inside = 1 - x * x - y * y;
  return inside > 0 ? 10 * std::pow(inside, 4) : 0;
}

}  // namespace

double clear_width(const Scene& scene) { return scene.width * (scene.glare ? 1 - glare_width : 1); }

Point shake_offset(const Scene& scene, FrameNumber frame) {
  if (!scene.shake) return {};
  const auto [pixels, hz] = *scene.shake;
  Random random(scene.seed, Use::shake, hz ? 0 : 2 * frame);
  const auto along_an_axis = [&] {
    return hz ? pixels * std::sin(turn * (*hz * frame / scene.fps + random.uniform()))
              : random.uniform(-pixels, pixels);
  };
  return {along_an_axis(), along_an_axis()};
}

Backdrop::Backdrop(const Scene& scene)
    : margin_(scene.shake ? static_cast<int>(scene.shake->pixels) + 1 : 0),
      stride_(scene.width + 2 * margin_),
      pixels_(stride_ * (scene.height + 2 * margin_)) {
  Random random(scene.seed, Use::backdrop);
  const Point shading_phase{random.uniform(0, turn), random.uniform(0, turn)};
  const double glare_y = scene.height * random.uniform(0.25, 0.75);
  std::vector<Panel> panels = scatter_panels(scene, random);
  for (Panel& panel : panels) panel.shape = panel.shape.moved({1.0 * margin_, 1.0 * margin_});

  for (int y = 0; y < scene.height + 2 * margin_; ++y) {
    const std::span row = std::span(pixels_).subspan(y * stride_, stride_);
    const double frame_y = y - margin_ + 0.5;
    const double wall = 0.4 + 0.05 * std::sin(4 * frame_y / scene.height + shading_phase.y);
    for (int x = 0; x < stride_; ++x)
      row[x] = wall + 0.07 * std::sin(5.0 * (x - margin_) / scene.width + shading_phase.x);
    for (const Panel& panel : panels) {
      panel.shape.paint(row, y, [&](int x, float /*behind*/) {
        return panel.level +
               panel.grain * grain_at(scene.seed, x - margin_ + bias, y - margin_ + bias);
      });
    }
    for (int x = 0; x < stride_; ++x) {
      row[x] *= scene.brightness;
      if (const auto& mottle = scene.mottle)
        row[x] *= 1 + mottle->depth * blotch_at(scene.seed, {(x - margin_ + bias) / mottle->size,
                                                             (y - margin_ + bias) / mottle->size});
      if (scene.glare) row[x] += glare_at(scene, glare_y, {x - margin_ + 0.5, frame_y});
    }
  }
}

double Backdrop::mean_under(const Shape& shape) const {
  const Shape shifted = shape.moved({1.0 * margin_, 1.0 * margin_});
  double sum = 0;
  double area = 0;
  for (int y = 0; y < std::ssize(pixels_) / stride_; ++y) {
    shifted.for_each_covered(stride_, y, [&](int x, double covered) {
      sum += covered * pixels_[y * stride_ + x];
      area += covered;
    });
  }
  return area > 0 ? sum / area : 0;
}

void Backdrop::draw(std::span<float> row, int y, Point offset) const {
  const Point from{margin_ - offset.x, margin_ + y - offset.y};
  const int left = static_cast<int>(from.x);
  const int top = static_cast<int>(from.y);
  const float* upper = &pixels_[top * stride_ + left];
  if (margin_ == 0) {
    std::copy_n(upper, row.size(), row.begin());
    return;
  }
  const float* lower = upper + stride_;
  const auto across = static_cast<float>(from.x - left);
  const auto down = static_cast<float>(from.y - top);
  for (std::size_t x = 0; x < row.size(); ++x) {
    const float above = upper[x] + across * (upper[x + 1] - upper[x]);
    const float below = lower[x] + across * (lower[x + 1] - lower[x]);
    row[x] = above + down * (below - above);
  }
}

}  // namespace camtrig::sim
