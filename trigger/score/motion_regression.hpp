#pragma once

#include "trigger/score/motion_model.hpp"

namespace camtrig::motion {

/// Some level over an epoch, with d = the level - its mean, and u as in `Regression`.
struct Moments {
  double mean;
  double squares;         ///< The sum of d².
  PerMode<double> along;  ///< The sum of u d.
};

/// Fits responses to the poses of the epoch that is ending. The background moves to the epoch's
/// mean, so a frame counts with u = (its pose - the mean pose) / the mean gain.
struct Regression {
  using Vector = PerMode<double>;

  double frames;
  Vector mean_pose{};
  double mean_gain;
  Matrix<double, modes> scatter{};   ///< The sum of u u'.
  Matrix<double, modes> past{};      ///< The weight of the responses so far, in the same unit.
  Matrix<double, modes> evidence{};  ///< Both together.
  Vector prior{};                    ///< The weight of the guess from a tile's surroundings.
  Matrix<double, modes> inverse;
  double freedom;  ///< The frames, less what the fit uses up.

  /// `memory` is the share of their weight that earlier epochs keep.
  constexpr Regression(const Course& course, double memory)
      : frames(greatest(course.epoch.frames, 1)),
        mean_gain(1 + course.pose_sum[gain] / frames),
        freedom(frames - 1) {
    for (int a = 0; a < modes; ++a) {
      mean_pose[a] = course.pose_sum[a] / frames;
      prior[a] = course.faintest[a] * frames;
      for (int b = 0; b < modes; ++b) {
        scatter[a][b] =
            (course.pose_products[a][b] - course.pose_sum[a] * course.pose_sum[b] / frames) /
            (mean_gain * mean_gain);
        past[a][b] = memory * course.evidence[a][b];
        evidence[a][b] = scatter[a][b] + past[a][b];
      }
    }
    inverse = ridge_inverse(evidence, prior);
    for (int a = 0; a < modes; ++a) freedom -= dot(inverse[a], scatter[a]);
    freedom = greatest(freedom, 1.0);
  }

  constexpr Moments moments(const Totals& totals) const {
    const double mean = totals.sum * (1 / frames);
    Moments seen{mean, totals.squares - mean * totals.sum};
    for (int a = 0; a < modes; ++a)
      seen.along[a] = (totals.by_pose[a] - totals.sum * mean_pose[a]) * (1 / mean_gain);
    return seen;
  }

  constexpr Vector fit(const Moments& seen, const Vector& guess, const Vector& so_far) const {
    Vector pull{};
    CAMTRIG_UNROLL
    for (int a = 0; a < modes; ++a)
      pull[a] = seen.along[a] + prior[a] * guess[a] + dot(past[a], so_far);
    return times(inverse, pull);
  }

  /// The variance that a response leaves unexplained.
  constexpr double variance(const Moments& seen, const Vector& response) const {
    const double squares =
        seen.squares - 2 * dot(response, seen.along) + dot(response, times(scatter, response));
    return greatest(squares, 0.0) * (1 / freedom);
  }
};

}  // namespace camtrig::motion
