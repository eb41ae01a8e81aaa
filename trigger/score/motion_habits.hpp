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

/// The share of the samples in use whose tile passes `test`.
template <class Team, class Test>
CAMTRIG_HOST_DEVICE float share(const Model& model, Test test) {
  const Samples& samples = *model.samples;
  constexpr int passed = 1 << 16;  // Both counts go in one sum.
  const int counts = reduce<Team>({0, model.sample_count()}, 0, Add{}, [&](int i) {
    return samples.scale[i] > 0 ? 1 + passed * int{test(samples.tile[i])} : 0;
  });
  const int passes = counts / passed;
  return static_cast<float>(passes) / static_cast<float>(greatest(counts % passed, 1));
}

/// Whether the noise is a video codec's. A sensor repeats a sum only by chance, and its noise is
/// alike in all tiles but for their brightness. The variances rest on so many `frames`.
template <class Team>
CAMTRIG_HOST_DEVICE bool is_compressed(const Model& model, float level, float variance,
                                       float frames) {
  // A verdict of "compressed" is not given up lightly.
  const float proof = model.habits->compressed != 0 ? 0.7F : 1;
  const float by_chance = 1 / (3.5F * Model::pixels_per_sum * std::sqrt(variance) + 1);
  const float often = proof * least(0.02F + 3 * by_chance, 0.15F);
  if (share<Team>(model, [&](int tile) { return model.repetition[tile] > often; }) > 0.5F)
    return true;
  if (model.sample_count() < 32) return false;

  const auto noise = [&](int tile) {
    return model.variance_in_row[tile] /
           (model.thinness(tile) * greatest(model.level[tile] / level, 1.F));
  };
  const float uneven = 1 + proof * greatest(3.3F / std::sqrt(frames), 0.35F);
  const float strong = proof * model.full_scale * (0.35F / 255);
  const float odd = greatest(uneven * typical<Team>(model, noise), strong * strong);
  return share<Team>(model, [&](int tile) { return noise(tile) > odd; }) > 0.1F;
}

/// How much the tiles vary, by themselves and by rows.
template <class Team>
CAMTRIG_HOST_DEVICE void learn_noise(const Model& model, float level, float frames) {
  const auto median_from = [&](float lowest, const float* variances) {
    return typical<Team>(model, [&](int tile) {
      const float variance = variances[tile] / model.thinness(tile);
      return variance >= lowest ? variance : -1.F;
    });
  };
  const float whole = median_from(0, model.variance);
  const bool compressed = is_compressed<Team>(model, level, whole, frames);
  float own = whole;
  float banding = 0;
  if (compressed) {
    // A codec's errors wander from tile to tile, so all are taken for the worst eighth. Past its
    // rounding noise it is short of bits, and then errs far beyond its average.
    const float high = median_from(median_from(whole, model.variance), model.variance);
    const float rounding = model.full_scale * (0.45F / 255);
    own = high + 3 * greatest(high - rounding * rounding, 0.F);
  } else if (constexpr int fewest_columns = 4; model.columns >= fewest_columns) {
    const float in_row = median_from(0, model.variance_in_row);
    own = whole > 1.6F * in_row ? in_row : whole;
    banding = whole - own;
  }
  once<Team>([&] {
    Habits& habits = *model.habits;
    habits.compressed = compressed;
    habits.typical_variance = own;
    habits.band_variance = banding;
    // A codec holds a block for long, and then corrects it in a jump.
    habits.floor = compressed ? model.full_scale * (5.F / 255) : 0.6F;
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

    habits.unproven[a] = fit.prior[gain] * fit.inverse[gain][a];
    const PerMode<double> column = times(fit.inverse, times(fit.evidence, fit.inverse[a]));
    for (int b = 0; b < modes; ++b) habits.doubt[a][b] = column[b];
  }
  const auto from_mean = [&](float light) {
    return static_cast<float>((1 + light) / fit.mean_gain - 1);
  };
  habits.swing = {from_mean(course.swing.down), from_mean(course.swing.up)};
  habits.unsettled = 0;
  habits.level_doubt = 1 / fit.frames;
  course.evidence = fit.evidence;
}

/// Sums up the renewed tiles, and opens the next epoch.
template <class Team>
CAMTRIG_HOST_DEVICE void learn_habits(const Model& model, EpochEnd end) {
  const float level =
      greatest(typical<Team>(model, [&](int tile) { return model.level[tile]; }), 1.F);
  const Renewal renewal = model.renewal(end);
  const bool teaches =
      end != EpochEnd::none && (renewal == Renewal::replace || renewal == Renewal::blend);
  const EpochRecord& epoch = model.course->epoch;
  if (teaches) learn_noise<Team>(model, level, epoch.past_weight(renewal) + epoch.frames);
  once<Team>([&] {
    Course& course = *model.course;
    model.habits->typical_level = level;
    if (end == EpochEnd::none) {
      model.habits->floor = 1;
      model.habits->reach = {1000, 0.5F, 0.5F, 2, 2};
      return;
    }
    if (teaches) learn_poses(model, renewal);
    if (renewal == Renewal::patch) {
      Habits& habits = *model.habits;
      const auto drift = static_cast<float>(course.pose_sum[gain] / course.epoch.frames);
      habits.unsettled = within(0.9F * habits.unsettled + drift * habits.unproven[gain], 0.3F);
    }
    course.epoch.close(renewal, 1);
    course.side = 1 - course.side;
    course.rearmed = 0;
    course.swing = {};
    course.pose_sum = {};
    course.pose_products = {};
  });
}

}  // namespace camtrig::motion
