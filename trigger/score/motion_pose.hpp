#pragma once

#include <cmath>

#include "trigger/score/median.hpp"
#include "trigger/score/motion_model.hpp"

namespace camtrig::motion {

struct Fit {
  Pose pose;
  float
      misfit;  ///< How far the samples are from it on average, in limits. An outlier counts little.
};

/// Finds a frame's pose from the sample tiles.
template <class Team>
class PoseFit {
 public:
  CAMTRIG_HOST_DEVICE PoseFit(const Model& model, const std::uint32_t* sums)
      : samples_(*model.samples),
        all_{0, model.sample_count()},
        habits_(*model.habits),
        sums_(sums) {}

  /// Least squares, unless an object pulls that away from what most samples agree on. Telling
  /// needs limits, which must have been `learnt`.
  CAMTRIG_HOST_DEVICE Fit robust(bool learnt) const {
    const Pose plain = moved({}, [&](int i) { return change(i); });
    if (!learnt) return {plain};
    const Misfit plain_misfit = misfit(plain);
    if (plain_misfit.outliers == 0) return fit(plain, plain_misfit);

    Pose pose{median_gain() - 1};
    float sway = 2;
    for (int round = 0; round < 4; ++round) {
      const float light = greatest(1 + pose[gain], 1.F);
      pose = moved(pose, [&](int i) {
        const float left = residual(i, pose);
        return std::abs(left) < light * (outlying + sway * samples_.sway[i]) ? left : 0.F;
      });
      sway /= 3;
    }
    const Misfit robust_misfit = misfit(pose);
    return robust_misfit.cost < plain_misfit.cost ? fit(pose, robust_misfit)
                                                  : fit(plain, plain_misfit);
  }

  /// A gain that no frame has shown yet also scales the sensor's black, which in truth stays.
  /// Returns the offset that makes up for that, along with as much less of `Habits::as_offset`.
  CAMTRIG_HOST_DEVICE float black_shift(const Pose& pose) const {
    const float novelty = std::abs(dot(pose, habits_.unproven));
    if (novelty < 0.01F) return 0;
    const auto sum_of = [&](auto factor) {
      return static_cast<float>(reduce<Team>(all_, 0, Add{}, [&](int i) {
        const float shape =
            habits_.typical_level * less_pose(samples_.offset[i], i, habits_.as_offset);
        return static_cast<int>(within(1024 * shape * factor(i, shape), 8 * unit));
      }));
    };
    const float along =
        sum_of([&](int i, float /*shape*/) { return within(residual(i, pose), 2); });
    const float norm = sum_of([](int /*i*/, float shape) { return shape; });
    constexpr float blackest = 0.6F;  // As a share of the typical level.
    return habits_.typical_level * within(along / (norm + 1024), blackest * novelty);
  }

 private:
  static constexpr float outlying = 0.7F;  ///< In limits.
  /// Terms are summed as multiples of 1 / `unit`, which is exact in any order.
  static constexpr float unit = 1 << 20;

  struct Misfit {
    int cost = 0;
    int outliers = 0;

    constexpr Misfit operator()(Misfit a, Misfit b) const {
      return {a.cost + b.cost, a.outliers + b.outliers};
    }
  };

  constexpr Fit fit(const Pose& pose, Misfit misfit) const {
    return {pose, static_cast<float>(misfit.cost) * (1 / unit) / static_cast<float>(all_.end)};
  }

  constexpr float change(int i) const {
    return as_float(sums_[samples_.tile[i]]) * samples_.scale[i] - samples_.level[i];
  }

  constexpr float less_pose(float left, int i, const Pose& pose) const {
    for (int mode = 0; mode < modes; ++mode) left -= pose[mode] * samples_.response[mode][i];
    return left;
  }

  constexpr float residual(int i, const Pose& pose) const { return less_pose(change(i), i, pose); }

  CAMTRIG_HOST_DEVICE Misfit misfit(const Pose& pose) const {
    return reduce<Team>(all_, Misfit{}, Misfit{}, [&](int i) {
      const float size = std::abs(residual(i, pose));
      return Misfit{static_cast<int>(unit * least(size, outlying / 2)), size > outlying ? 1 : 0};
    });
  }

  CAMTRIG_HOST_DEVICE float median_gain() const {
    const Median ratio = median<Team, Samples::capacity>(all_.end, [&](int i) {
      const float response = samples_.response[gain][i];
      return response > 1 ? greatest(1 + change(i) / response, darkness) : -1.F;
    });
    return ratio.count > 0 ? ratio.value : 1.F;
  }

  /// `pose` plus the pose that best explains `left(i)` at each sample.
  template <class Left>
  CAMTRIG_HOST_DEVICE Pose moved(Pose pose, Left left) const {
    using Steps = PerMode<int>;
    const auto add = [](Steps a, Steps b) {
      return Steps{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4]};
    };
    const Steps steps = reduce<Team>(all_, Steps{}, add, [&](int i) {
      const float units = unit * left(i);
      const auto step = [&](int mode) {
        return static_cast<int>(within(units * samples_.weight[mode][i], 8 * unit));
      };
      return Steps{step(0), step(1), step(2), step(3), step(4)};
    });
    for (int mode = 0; mode < modes; ++mode)
      pose[mode] = within(pose[mode] + static_cast<float>(steps[mode]) / unit, habits_.reach[mode]);
    pose[gain] = greatest(pose[gain], darkness - 1);
    return pose;
  }

  const Samples& samples_;
  Range all_;
  const Habits& habits_;
  const std::uint32_t* sums_;
};

}  // namespace camtrig::motion
