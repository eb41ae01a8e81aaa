#pragma once

#include <cmath>

#include "trigger/score/motion_limits.hpp"
#include "trigger/score/motion_regression.hpp"
#include "trigger/score/motion_surroundings.hpp"

namespace camtrig::motion {

/// Brings the tiles up to date at the end of an epoch.
template <class Team>
class TileRenewal {
 public:
  CAMTRIG_HOST_DEVICE TileRenewal(const Model& model, Renewal renewal)
      : model_(model),
        renewal_(renewal),
        pooled_(*model.course, renewal == Renewal::replace ? 0 : EpochRecord::memory),
        fresh_(*model.course, 0),
        limits_(model, {}),
        sum_(model.sum(model.course->side)),
        next_sum_(model.sum(1 - model.course->side)),
        old_share_(old_share(renewal == Renewal::replace ? 0 : model.course->epoch.weight)),
        band_variance_(model.habits->band_variance),
        rearmed_(model.course->rearmed != 0),
        long_enough_(model.course->epoch.frames >= greatest<std::int64_t>(32, model.rearm_frames)) {
  }

  CAMTRIG_HOST_DEVICE void renew_row(int row) const {
    Row whole = model_.rows[row];
    if (renewal_ != Renewal::keep) {
      const Moments row_mean = fresh_.moments(whole.mean);
      whole.response = row_response(row, row_mean);
      whole.level = row_mean.mean;
      const auto each_tile = [&](auto renew) {
        for_each<Team>({0, model_.columns}, [&](int column) {
          renew(row * model_.columns + column, see(column, row, row_mean));
        });
      };
      if (renewal_ == Renewal::patch)
        each_tile([&](int tile, const Seen& seen) { patch(tile, seen, whole.response); });
      else
        each_tile([&](int tile, const Seen& seen) { blend(tile, seen, whole.response); });
    }
    for_each<Team>(model_.tiles_of(row), [&](int tile) {
      model_.repetition[tile] = as_float(model_.repeats[tile]) / static_cast<float>(fresh_.frames);
      model_.repeats[tile] = 0;
      next_sum_[tile] = model_.squares[tile] = model_.by_row_mean[tile] = 0;
      for (double* totals : model_.by_pose) totals[tile] = 0;
    });
    whole.mean = {};
    once<Team>([&] { model_.rows[row] = whole; });
  }

 private:
  using Vector = Regression::Vector;

  /// A tile as this epoch showed it.
  struct Seen {
    Moments moments;
    Moments in_row;  ///< Of its level less the row's mean.
    Vector guess;
    Vector so_far;  ///< Its response until now, in the new light.
    float clipped;
  };

  struct Variances {
    double whole;
    double in_row;
  };

  constexpr double old_share(double weight) const {
    return EpochRecord::memory * weight / (EpochRecord::memory * weight + pooled_.freedom);
  }

  constexpr Vector row_response(int row, const Moments& seen) const {
    const Row& before = model_.rows[row];
    Vector response = before.response;
    for (double& part : response) part *= pooled_.mean_gain;
    if (renewal_ != Renewal::patch)
      return pooled_.fit(seen, {seen.mean, 0, seen.mean * from_centre(row, model_.row_count())},
                         response);
    response[gain] += seen.mean - before.level - dot(pooled_.mean_pose, before.response);
    return response;
  }

  constexpr Variances unexplained(const Seen& seen, const Vector& response,
                                  const Vector& of_row) const {
    Vector in_row{};
    for (int a = 0; a < modes; ++a) in_row[a] = response[a] - of_row[a];
    return {pooled_.variance(seen.moments, response), pooled_.variance(seen.in_row, in_row)};
  }

  constexpr Seen see(int column, int row, const Moments& row_mean) const {
    const int tile = row * model_.columns + column;
    const double scale = model_.per_pixel[tile];
    Totals totals{scale * sum_[tile], scale * scale * model_.squares[tile]};
    for (int a = 0; a < modes; ++a) totals.by_pose[a] = scale * model_.by_pose[a][tile];
    Seen seen{fresh_.moments(totals)};

    const double with_row = scale * model_.by_row_mean[tile] - totals.sum * row_mean.mean;
    seen.in_row = {seen.moments.mean - row_mean.mean,
                   seen.moments.squares - 2 * with_row + row_mean.squares};
    for (int a = 0; a < modes; ++a)
      seen.in_row.along[a] = seen.moments.along[a] - row_mean.along[a];

    const Surroundings around = survey(model_, column, row, [&](int other) {
      return static_cast<float>(sum_[other] * (1 / fresh_.frames)) * model_.per_pixel[other];
    });
    for (int a = 0; a < modes; ++a) {
      seen.guess[a] = around.response[a];
      seen.so_far[a] = pooled_.mean_gain * model_.response[a][tile];
    }
    seen.clipped = around.clipped;
    return seen;
  }

  constexpr void store(int tile, double level, const Vector& response) const {
    model_.level[tile] = level;
    for (int a = 0; a < modes; ++a) model_.response[a][tile] = response[a];
  }

  constexpr void adopt(int tile, const Seen& seen, const Vector& response, Variances variances,
                       double old_share) const {
    store(tile, seen.moments.mean, response);
    model_.variance[tile] = old_share * model_.variance[tile] + (1 - old_share) * variances.whole;
    model_.variance_in_row[tile] =
        old_share * model_.variance_in_row[tile] + (1 - old_share) * variances.in_row;
    model_.clipped[tile] = seen.clipped;
    model_.restless[tile] = 0;
  }

  constexpr void blend(int tile, const Seen& seen, const Vector& of_row) const {
    const Vector response = pooled_.fit(seen.moments, seen.guess, seen.so_far);
    adopt(tile, seen, response, unexplained(seen, response, of_row), old_share_);
  }

  /// Unbounded, a response would explain an object by whatever the pose did meanwhile.
  constexpr Vector plausible(Vector response, const Seen& seen) const {
    const double level = seen.moments.mean;
    const double edge = model_.full_scale / tile_side;
    const Vector low{0, -3 * level, -3 * level, -edge, -edge};
    const Vector high{1.5 * level, 3 * level, 3 * level, edge, edge};
    for (int a = 0; a < modes; ++a) response[a] = least(greatest(response[a], low[a]), high[a]);
    return response;
  }

  /// A tile that only follows the pose misses what its neighbours took on: this epoch's mean
  /// banding, and the black that a new gain left as it was.
  constexpr void doubt(int tile, double banding) const {
    const Habits& habits = *model_.habits;
    const double novelty = least(std::abs(pooled_.mean_pose[gain] * habits.unproven[gain]), 0.2);
    const double black = least(0.6F, 0.06F * model_.full_scale / habits.typical_level);
    const double slip = novelty * black * (model_.level[tile] - habits.typical_level) / 5;
    const double variance = slip * slip + 3 * banding / pooled_.frames;
    model_.variance[tile] += variance;
    model_.variance_in_row[tile] += variance;
  }

  /// Something happened. What held still joins the background; the rest only follows the pose.
  constexpr void patch(int tile, const Seen& seen, const Vector& of_row) const {
    double followed = model_.level[tile];
    for (int a = 0; a < modes; ++a) followed += pooled_.mean_pose[a] * model_.response[a][tile];
    followed = least<double>(greatest(followed, 0.0), model_.full_scale);

    const auto mean = static_cast<float>(seen.moments.mean);
    const double calm = limits_.squared(tile, mean) / 25;
    const double banding = band_variance_ * model_.thinness(tile);
    const auto hold_still = [&](Variances left) {
      return left.whole < calm + 4 * banding && (banding == 0 || left.in_row < calm);
    };
    Vector response = seen.so_far;
    response[gain] += seen.moments.mean - followed;
    if (limits_.saturated(tile, mean) > 0)
      response[gain] += (seen.moments.along[gain] - dot(fresh_.scatter[gain], response)) /
                        (fresh_.scatter[gain][gain] + fresh_.prior[gain]);
    response = plausible(response, seen);
    Variances left = unexplained(seen, response, of_row);
    // In the short epochs of a young background, an object has not come to rest yet.
    const double moved = seen.moments.mean - followed;
    const bool at_rest = long_enough_ || moved * moved < calm + banding;
    if (at_rest && hold_still(left)) return adopt(tile, seen, response, left, old_share_);

    // What has come to rest may respond in its own way. What keeps the rule from ever firing again
    // must become background, however it moves.
    const int restless = model_.restless[tile];
    response = plausible(fresh_.fit(seen.moments, seen.guess, {}), seen);
    left = {fresh_.variance(seen.moments, response),
            fresh_.variance(seen.in_row, fresh_.fit(seen.in_row, {seen.in_row.mean}, {}))};
    if ((restless > 0 && at_rest && hold_still(left)) || restless >= EpochRecord::max_disturbed) {
      // Fitted apart from the rest of its row, the tile has taken up some of the banding.
      left.in_row += 2 * banding * (1 - fresh_.freedom / fresh_.frames);
      return adopt(tile, seen, response, left, 0);
    }
    if (restless == 0) doubt(tile, banding);
    store(tile, followed, seen.so_far);
    model_.restless[tile] = rearmed_ ? 1 : restless + 1;
  }

  const Model& model_;
  Renewal renewal_;
  Regression pooled_;  ///< Over this epoch and those before.
  Regression fresh_;   ///< Over this epoch alone.
  Limits limits_;
  const double* sum_;
  double* next_sum_;
  double old_share_;  ///< Of a pooled variance.
  float band_variance_;
  bool rearmed_;
  bool long_enough_;
};

}  // namespace camtrig::motion
