#pragma once

#include <cmath>

#include "trigger/score/motion_model.hpp"

namespace camtrig::motion {

/// Tiles are judged alone and, where that is not conclusive, by the mean of two or four.
struct Pool {
  float tiles;
  float contrast;    ///< The faintest change that counts, as a share of the level.
  float hot_pixels;  ///< The same, in what one hot pixel adds to a tile.
  float floors;      ///< The same, in units of the habits' floor.

  static constexpr Pool one() { return {1, 0.025F, 1.35F, 1}; }
  static constexpr Pool two() { return {2, 0.02F, 0.75F, 0.8F}; }
  static constexpr Pool four() { return {4, 0.015F, 0.42F, 0.6F}; }
};

/// How far tiles may stray from their expected levels in a frame of some pose.
class Limits {
 public:
  static constexpr float sigmas = 8;

  CAMTRIG_HOST_DEVICE Limits(const Model& model, const Pose& pose)
      : model_(model),
        variance_(model.habits->band_variance > 0 ? model.variance_in_row : model.variance),
        typical_variance_(model.habits->typical_variance),
        typical_level_(model.habits->typical_level),
        variance_per_level_(typical_variance_ / typical_level_),
        hot_share_(0.08F * least(1.5F * (1 + pose[gain]), 1.F)),
        lit_level_((1 + pose[gain]) * typical_level_),
        floor_(model.habits->floor),
        spread_((model.habits->compressed != 0 ? 1.5F : 1) * sigmas * sigmas *
                (greatest(1 + pose[gain], 1.F) + model.habits->level_doubt +
                 dot(pose, times(model.habits->doubt, pose)))),
        per_headroom_(model.full_scale / (model.full_scale - model.saturates_from)) {
    const Habits& habits = *model.habits;
    const float unproven = dot(pose, habits.unproven);
    brighter_ = greatest(greatest(pose[gain] - habits.swing.up, unproven), 0.F) +
                greatest(habits.unsettled, 0.F);
    dimmer_ = greatest(greatest(habits.swing.down - pose[gain], -unproven), 0.F) +
              greatest(-habits.unsettled, 0.F);
  }

  /// The square of the limit for the mean of a pool of tiles like this one.
  constexpr float squared(int tile, float expected, Pool pool = Pool::one()) const {
    const float faintest =
        greatest(pool.contrast * greatest(expected, lit_level_), pool.floors * floor_);
    const float hot = pool.hot_pixels * hot_pixel(tile, expected);
    // Only the sensor's noise is sure to average out.
    const float sensor = sensor_variance(tile);
    const float own = pool.tiles == 1 ? variance_[tile] : variance_[tile] - sensor;
    const float noise = spread_ * greatest(own, sensor * (1 / pool.tiles));
    return greatest(greatest(noise, hot * hot + 0.4F * noise),
                    faintest * faintest * greatest(model_.thinness(tile), 1.F));
  }

  /// The part of a deviation that saturation may explain. In unfamiliar light, saturated pixels
  /// lag behind the rest, and those that were learnt to lag may come out of saturation.
  constexpr float excused(int tile, float expected, float deviation) const {
    const float stuck = saturated(tile, expected);
    const float lag = greatest(model_.level[tile] - model_.response[gain][tile], 0.F);
    return least(greatest(deviation, -(brighter_ * stuck + dimmer_ * lag)), dimmer_ * stuck);
  }

  /// How much of a tile's level may be saturated pixels.
  constexpr float saturated(int tile, float expected) const {
    const float brightest = greatest(model_.level[tile], expected);
    return greatest(model_.clipped[tile], (brightest - model_.saturates_from) * per_headroom_);
  }

 private:
  /// One tile's own variance is too uncertain to go below this.
  constexpr float sensor_variance(int tile) const {
    return greatest(typical_variance_, variance_per_level_ * model_.level[tile]) *
           model_.thinness(tile);
  }

  /// What a second hot pixel would add to the tile; 0 where objects are as faint as that.
  constexpr float hot_pixel(int tile, float expected) const {
    const float step = (model_.full_scale - expected) * model_.per_pixel[tile];
    return step < hot_share_ * model_.thinness(tile) * greatest(model_.level[tile], typical_level_)
               ? step
               : 0.F;
  }

  const Model& model_;
  const float* variance_;
  float typical_variance_;
  float typical_level_;
  float variance_per_level_;
  float hot_share_;  ///< The most of a level that is put down to a hot pixel.
  float lit_level_;
  float floor_;
  float spread_;
  float per_headroom_;
  float brighter_;  ///< By how much the light exceeds what is familiar.
  float dimmer_;
};

}  // namespace camtrig::motion
