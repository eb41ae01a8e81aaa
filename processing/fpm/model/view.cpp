#include "processing/fpm/model/view.hpp"

#include <algorithm>
#include <numeric>

#include "processing/fpm/solver/update.hpp"

namespace camtrig::fpm {
namespace {

constexpr int blocks_across = 4;
constexpr int samples_across = 32;

/// Of an even grid of a frame's pixels, in grey levels above the dark level.
struct Sampled {
  double mean = 0;
  double floor = 0;
  std::array<double, blocks_across * blocks_across> blocks{};
};

Sampled sample(std::span<const std::uint16_t> frame, const Region& region, double dark) {
  constexpr int per_block = samples_across / blocks_across;
  std::array<std::uint16_t, samples_across * samples_across> levels{};
  Sampled sampled;
  for (int row = 0; row < samples_across; ++row) {
    const int y = (2 * row + 1) * region.height / (2 * samples_across);
    for (int column = 0; column < samples_across; ++column) {
      // Staggered, so that a regular sample does not fall between the points.
      const int x = (4 * column + row % 4) * region.width / (4 * samples_across);
      const std::uint16_t level = levels[row * samples_across + column] =
          frame[y * region.width + x];
      sampled.blocks[row / per_block * blocks_across + column / per_block] += level;
    }
  }
  for (double& block : sampled.blocks) {
    block = std::max(block / (per_block * per_block) - dark, 0.0);
    sampled.mean += block / sampled.blocks.size();
  }
  // Scattered light is speckle, whose darkest few percent lie as many percent of its mean above 0.
  constexpr double share = 0.03;
  auto* low = levels.begin() + static_cast<int>(share * levels.size());
  std::ranges::nth_element(levels, low);
  sampled.floor = std::max((*low - dark - share * sampled.mean) / (1 - share), 0.0);
  return sampled;
}

/// By how much of `usual` a frame's brightness changes from one side of the tile to the other.
double slope_of(const Sampled& frame, double gain, const Sampled& usual) {
  constexpr double middle = (blocks_across - 1) / 2.0;
  Point moment;
  double inertia = 0;
  for (int i = 0; i < std::ssize(frame.blocks); ++i) {
    const int row = i / blocks_across;
    const Point at{i % blocks_across - middle, row - middle};
    moment = moment + at * (frame.blocks[i] * gain / (usual.blocks[i] + 0.05 * usual.mean));
    inertia += at.x * at.x;
  }
  return moment.length() / inertia * blocks_across;
}

}  // namespace

View::View(const Experiment& experiment, const Region& region,
           std::span<const std::uint16_t> frames)
    : experiment_(&experiment), region_(region), frames_(frames) {
  const std::vector<Shot>& shots = experiment.shots;
  std::vector<Sampled> samples;
  double brightest = 0;
  for (int i = 0; i < std::ssize(shots); ++i) {
    samples.push_back(sample(frame(i), region, shots[i].dark));
    brightest = std::max(brightest, samples[i].mean * shots[i].gain);
  }
  glances_.resize(shots.size());
  if (brightest == 0) return;

  Sampled bright;
  const auto is_bright = [&](int i) { return samples[i].mean * shots[i].gain >= 0.6 * brightest; };
  int count = 0;
  for (int i = 0; i < std::ssize(shots); ++i) count += is_bright(i) ? 1 : 0;
  for (int i = 0; i < std::ssize(shots); ++i) {
    if (!is_bright(i)) continue;
    const double weight = shots[i].gain / count;
    bright.mean += samples[i].mean * weight;
    for (std::size_t k = 0; k < bright.blocks.size(); ++k)
      bright.blocks[k] += samples[i].blocks[k] * weight;
  }
  bright_field_ = bright.mean;
  for (int i = 0; i < std::ssize(shots); ++i) {
    const double brightness = samples[i].mean * shots[i].gain / bright_field_;
    const bool is_half_lit = slope_of(samples[i], shots[i].gain, bright) > 0.3;
    glances_[i] = {brightness, brightness < 0.3 && !is_half_lit ? samples[i].floor : 0,
                   is_half_lit};
  }
}

double View::contrast() const {
  double energy = 0;
  double residual = 0;
  for (int shot = 0; shot < std::ssize(glances_); ++shot) {
    const Light plain = light({.removes_stray_light = false}, shot);
    double sum = 0;
    double squares = 0;
    for (const std::uint16_t level : frame(shot)) {
      const auto intensity = signal_of<float>(level, plain) * plain.gain;
      sum += std::sqrt(intensity);
      squares += intensity;
    }
    energy += squares;
    residual += std::max(squares - sum * sum / region_.area(), 0.0);
  }
  return misfit(residual, energy);
}

Point View::sines(const Model& model, int shot) const {
  return model.sines(experiment_->optics, experiment_->shots[shot].led_mm,
                     experiment_->mm_from_middle(region_));
}

std::vector<int> View::all_shots(const Model& model) const {
  std::vector<int> shots(glances_.size());
  std::iota(shots.begin(), shots.end(), 0);
  std::vector<std::int64_t> distances;  // Rounded, so that equal ones keep the frames' order.
  distances.reserve(shots.size());
  for (const int shot : shots) distances.push_back(std::llround(1e9 * sines(model, shot).length()));
  std::ranges::sort(shots, {}, [&](int shot) { return std::pair(distances[shot], shot); });
  return shots;
}

std::vector<int> View::usable_shots(const Model& model) const {
  std::vector<int> shots = all_shots(model);
  if (model.dropped == Dropped::none) return shots;
  const auto is_spoilt = [&](int shot) {
    return glances_[shot].is_half_lit || contradicts(model, shot) ||
           (model.dropped == Dropped::near_rim && is_near_rim(model, shot));
  };
  // The first stays, so that there is always a frame to solve.
  shots.erase(std::remove_if(shots.begin() + 1, shots.end(), is_spoilt), shots.end());
  return shots;
}

bool View::is_near_rim(const Model& model, int shot) const {
  const Optics& optics = experiment_->optics;
  const int side = std::max(region_.width, region_.height);
  // How far the angle varies within the tile, and one sample of the spectrum.
  const double doubt =
      side / 2.0 * optics.pixel_um / 1e3 / optics.height_mm + 1 / optics.samples_per_sine(side);
  return std::abs(sines(model, shot).length() - optics.na) < doubt;
}

bool View::contradicts(const Model& model, int shot) const {
  const double outside = sines(model, shot).length() / experiment_->optics.na - 1;
  const double brightness = glances_[shot].brightness;
  return std::abs(outside) < 0.25 && (outside < 0 ? brightness < 0.65 : brightness > 0.35);
}

Light View::light(const Model& model, int shot) const {
  const Optics& optics = experiment_->optics;
  const Shot& taken = experiment_->shots[shot];
  const Point angle = sines(model, shot);
  const Point exact{angle.x * optics.samples_per_sine(region_.width),
                    angle.y * optics.samples_per_sine(region_.height)};
  const Point whole{std::round(exact.x), std::round(exact.y)};
  const Point rest = model.rounds_angles ? Point{} : exact - whole;
  const double stray = model.removes_stray_light ? glances_[shot].stray : 0;
  return {taken.place,
          static_cast<int>(whole.x),
          static_cast<int>(whole.y),
          static_cast<float>(rest.x),
          static_cast<float>(rest.y),
          static_cast<float>(taken.dark + stray),
          static_cast<float>(taken.gain)};
}

Region View::measured() const {
  const Region& field = experiment_->field;
  const auto border = [&](int beyond) { return beyond > 0 ? experiment_->free_border : 0; };
  const int left = border(region_.x - field.x);
  const int top = border(region_.y - field.y);
  return {left, top, region_.width - left - border(field.right() - region_.right()),
          region_.height - top - border(field.bottom() - region_.bottom())};
}

Problem View::problem(const Model& model, const Shape& shape, std::span<const int> shots,
                      Field pupil) const {
  Problem problem{.frames = frames_,
                  .pupil = std::move(pupil),
                  .object = first_object(experiment_->optics, model, shape, bright_field_),
                  .measured = measured()};
  for (const int shot : shots) problem.lights.push_back(light(model, shot));
  return problem;
}

}  // namespace camtrig::fpm
