#pragma once

#include <cmath>

#include "trigger/score/median.hpp"
#include "trigger/score/motion_regression.hpp"

namespace camtrig::motion {

/// The median of `of_tile` over the samples in use.
template <class Team, class OfTile>
CAMTRIG_HOST_DEVICE float typical(const Model& model, OfTile of_tile) {
  const Samples& samples = *model.samples;
  return median<Team, Samples::capacity>(
             model.sample_count(),
             [&](int i) { return samples.scale[i] > 0 ? of_tile(samples.tile[i]) : -1.F; })
      .value;
}

/// How much the tiles vary, by themselves and by rows.
template <class Team>
CAMTRIG_HOST_DEVICE void learn_noise(const Model& model) {
  const auto median_from = [&](float lowest) {
    return typical<Team>(model, [&](int tile) {
      const float variance = model.variance[tile] / model.thinness(tile);
      return variance >= lowest ? variance : -1.F;
    });
  };
  const float variance = median_from(0);
  const float top_eighth = median_from(median_from(variance));
  const float in_row = typical<Team>(
      model, [&](int tile) { return model.variance_in_row[tile] / model.thinness(tile); });
  const float repetition = typical<Team>(model, [&](int tile) { return model.repetition[tile]; });
  once<Team>([&] {
    constexpr int fewest_columns = 4;
    Habits& habits = *model.habits;
    // A sensor repeats a sum only by chance; a video codec often does, and then corrects itself in
    // a jump.
    const float chance = 1 / (3.5F * Model::pixels_per_sum * std::sqrt(variance) + 1);
    habits.compressed = repetition > least(0.02F + 3 * chance, 0.15F);
    if (habits.compressed != 0) {
      // A codec's errors wander from tile to tile.
      habits.typical_variance = top_eighth;
      habits.band_variance = 0;
      habits.floor = model.full_scale * 5 / 255;
      return;
    }
    const bool banded = model.columns >= fewest_columns && variance > 1.6F * in_row;
    habits.typical_variance = banded ? in_row : variance;
    habits.band_variance = banded ? variance - in_row : 0;
    habits.floor = 0.6F;
  });
}

/// How far the poses go, and how well the responses to them are known.
CAMTRIG_HOST_DEVICE void learn_poses(const Model& model, Renewal renewal) {
  Habits& habits = *model.habits;
  Course& course = *model.course;
  const Regression fit(course, renewal == Renewal::replace ? 0 : EpochRecord::memory);
  const double frames = course.epoch.past_weight(renewal) + fit.frames;
  // A scene may begin to sway by this much at any time.
  constexpr Pose unforeseen{1000, 0.02F, 0.02F, 0.25F, 0.25F};
  for (int a = 0; a < modes; ++a) {
    const auto deviation =
        static_cast<float>(std::sqrt(greatest(fit.evidence[a][a], 0.0) / frames));
    habits.reach[a] = unforeseen[a] + 6 * deviation;

    const PerMode<double> column = times(fit.inverse, times(fit.evidence, fit.inverse[a]));
    for (int b = 0; b < modes; ++b) habits.doubt[a][b] = column[b];
  }
  habits.swing = 1.5 * std::sqrt(greatest(fit.scatter[gain][gain], 0.0) / fit.frames);
  habits.level_doubt = 1 / fit.frames;
  course.evidence = fit.evidence;
}

/// Sums up the renewed tiles, and opens the next epoch.
template <class Team>
CAMTRIG_HOST_DEVICE void learn_habits(const Model& model, EpochEnd end) {
  const float level = typical<Team>(model, [&](int tile) { return model.level[tile]; });
  const Renewal renewal = model.renewal(end);
  const bool teaches =
      end != EpochEnd::none && (renewal == Renewal::replace || renewal == Renewal::blend);
  if (teaches) learn_noise<Team>(model);
  once<Team>([&] {
    Course& course = *model.course;
    model.habits->typical_level = greatest(level, 1.F);
    if (end == EpochEnd::none) {
      model.habits->floor = 1;
      model.habits->reach = {1000, 0.5F, 0.5F, 2, 2};
      return;
    }
    if (teaches) learn_poses(model, renewal);
    course.epoch.close(renewal, 1);
    course.side = 1 - course.side;
    course.rearmed = 0;
    course.pose_sum = {};
    course.pose_products = {};
  });
}

}  // namespace camtrig::motion
