#pragma once

#include <cmath>

#include "trigger/score/motion_limits.hpp"
#include "trigger/score/motion_surroundings.hpp"

namespace camtrig::motion {

/// Chooses the tiles that poses are fitted to, and prepares the fit.
template <class Team>
class Sampler {
 public:
  CAMTRIG_HOST_DEVICE explicit Sampler(const Model& model)
      : model_(model), samples_(*model.samples), all_{0, model.sample_count()} {}

  /// Sets each sample's `tile`, and `scale` to 1 or 0.
  CAMTRIG_HOST_DEVICE void choose() const {
    for_each<Team>(all_, [&](int i) { choose_one(i); });
    Team::sync();
    if (modes_for(in_use()) > 0) return;
    Team::sync();
    for_each<Team>(all_,
                   [&](int i) { samples_.scale[i] = model_.per_pixel[samples_.tile[i]] > 0; });
    Team::sync();
  }

  /// Sets the rest, once the habits are known.
  CAMTRIG_HOST_DEVICE void weigh() const {
    const int count = in_use();
    const int fitted = modes_for(count);
    const Limits limits(model_, {});
    Team::sync();
    for_each<Team>(all_, [&](int i) { describe(i, limits, fitted); });
    Team::sync();

    for_each<Team>(all_, [&](int i) { unband(i); });
    Team::sync();

    for_each<Team>({0, modes * modes}, [&](int entry) {
      samples_.overlap[entry / modes][entry % modes] =
          overlap(samples_.response[entry / modes], samples_.unbanded[entry % modes]);
    });
    Team::sync();

    PerMode<double> restraint{};
    for (int a = 0; a < modes; ++a) {
      const double reach = least(model_.habits->reach[a], 2.F);
      restraint[a] = 1 / (reach * reach);
    }
    const Matrix<double, modes> inverse = ridge_inverse(samples_.overlap, restraint);
    for_each<Team>(all_, [&](int i) {
      PerMode<double> response{};
      for (int a = 0; a < modes; ++a) response[a] = samples_.unbanded[a][i];
      for (int a = 0; a < modes; ++a) samples_.weight[a][i] = dot(inverse[a], response);
    });
    Team::sync();
    for_each<Team>({0, modes}, [&](int a) {
      model_.habits->as_offset[a] = overlap(samples_.weight[a], samples_.offset);
    });
    once<Team>([&] {
      // Twice the deviation that noise alone gives a pose. The gain is slower to bend, so that
      // it still fits a change of exposure when another mode can take on a second lamp.

      for (int a = 0; a < modes; ++a) model_.course->faintest[a] = inverse[a][a] / 16;
      model_.course->faintest[gain] += 0.01 * 0.01;
    });
  }

 private:
  /// How many modes so many samples can bear. With more, an object would pass for a pose.
  static constexpr int modes_for(int samples) {
    if (samples >= 20) return modes;
    if (samples >= 9) return tilt_y + 1;
    return samples >= 4 ? gain + 1 : 0;
  }

  CAMTRIG_HOST_DEVICE int in_use() const {
    return reduce<Team>(all_, 0, Add{}, [&](int i) { return samples_.scale[i] > 0 ? 1 : 0; });
  }

  /// Summed by one lane, in one order.
  constexpr double overlap(const Samples::Values& a, const Samples::Values& b) const {
    double sum = 0;
    for (int i = 0; i < all_.end; ++i) sum += double{a[i]} * b[i];
    return sum;
  }

  /// As learnt, or until then as guessed.
  constexpr Surroundings knowledge_of(int tile) const {
    if (model_.course->epoch.learnt != 0) return {model_.response_of(tile), model_.clipped[tile]};
    return survey(model_, tile % model_.columns, tile / model_.columns,
                  [&](int other) { return model_.level[other]; });
  }

  /// Takes a tile from the sample's own stretch of the region. Starting at a scrambled place keeps
  /// the samples from lining up in a few columns. Every other one looks for an edge, to tell shake.
  constexpr void choose_one(int i) const {
    constexpr int most_tries = 8;
    const Range stretch = piece_of(model_.cells, i, all_.end);
    const int length = stretch.end - stretch.begin;
    const int start = static_cast<int>(i * 2654435761U >> 16);
    const int tries = least(length, most_tries);
    int best = stretch.begin;
    float best_merit = 0;
    for (int attempt = 0; attempt < tries; ++attempt) {
      const int tile = stretch.begin + (start + attempt * length / tries) % length;
      const Surroundings known = knowledge_of(tile);
      const bool usable =
          model_.per_pixel[tile] > 0 && model_.level[tile] < 0.8F * model_.full_scale;
      const float edge = std::abs(known.response[i % 4 == 1 ? shake_x : shake_y]);
      const float merit = known.clipped > 0 || model_.restless[tile] > 0
                              ? 0.5F
                              : 1 + static_cast<float>(i % 2) * edge;
      if (!usable || merit <= best_merit) continue;
      best = tile;
      best_merit = merit;
    }
    samples_.tile[i] = best;
    samples_.scale[i] = best_merit > 0 ? 1 : 0;
  }

  CAMTRIG_HOST_DEVICE void describe(int i, const Limits& limits, int fitted) const {
    const Habits& habits = *model_.habits;
    const int tile = samples_.tile[i];
    const Surroundings known = knowledge_of(tile);
    const float banding =
        Limits::sigmas * Limits::sigmas * habits.band_variance * model_.thinness(tile);
    // Saturated pixels would bend the gain, also those that only a little more light saturates.
    const float brightest = model_.level[tile] * (1.15F + habits.swing.up);
    const float clipping = 0.1F * greatest(known.clipped, limits.saturated(tile, brightest));
    const float per_limit = samples_.scale[i] / std::sqrt(limits.squared(tile, model_.level[tile]) +
                                                          banding + clipping * clipping);
    samples_.scale[i] = per_limit * model_.per_pixel[tile];
    samples_.offset[i] = per_limit;
    samples_.level[i] = per_limit * model_.level[tile];
    float sway = 0;
    for (int a = 0; a < modes; ++a) {
      const float response = a < fitted ? per_limit * known.response[a] : 0.F;
      samples_.response[a][i] = response;
      if (a != gain) sway += std::abs(response) * habits.reach[a] / 6;
    }
    samples_.sway[i] = sway;
  }

  /// Generalised least squares for samples that share their row's offset. It is taken only a tenth
  /// of the way, since rows are also what tells the gain from an object. Until the banding is
  /// known, there is taken to be some.
  constexpr void unband(int i) const {
    const Habits& habits = *model_.habits;
    const bool learnt = model_.course->epoch.learnt != 0;
    const float banding =
        learnt ? least(0.1F * habits.band_variance / (habits.typical_variance + 1e-6F), 30.F) : 1;
    Range alike{i, i + 1};
    const Range row = model_.tiles_of(samples_.tile[i] / model_.columns);
    while (banding > 0 && alike.begin > 0 && samples_.tile[alike.begin - 1] >= row.begin)
      --alike.begin;
    while (banding > 0 && alike.end < all_.end && samples_.tile[alike.end] < row.end) ++alike.end;

    float norm = 0;
    Pose along{};
    for (int j = alike.begin; j < alike.end; ++j) {
      const float offset = samples_.offset[j];
      norm += offset * offset;
      for (int a = 0; a < modes; ++a) along[a] += offset * samples_.response[a][j];
    }
    const float shared = banding * static_cast<float>(alike.end - alike.begin);
    const float mimicked = norm > 0 ? shared / (1 + shared) * samples_.offset[i] / norm : 0;
    // The limits include the banding, which is now partly out of the way.
    const float sharper = learnt ? 1 + banding : 1;
    for (int a = 0; a < modes; ++a)
      samples_.unbanded[a][i] = sharper * (samples_.response[a][i] - mimicked * along[a]);
  }

  const Model& model_;
  Samples& samples_;
  Range all_;
};

}  // namespace camtrig::motion
