#pragma once

#include <array>

#include "trigger/score/motion_model.hpp"

namespace camtrig::motion {

/// Adds a few consecutive frames to the running totals of the epoch.
template <class Team, int Frames>
class Tally {
 public:
  CAMTRIG_HOST_DEVICE Tally(const Model& model, const Lesson& lesson, int first)
      : model_(model), lesson_(lesson), first_(first) {
    for (int i = 0; i < Frames; ++i) {
      const Pose pose = pose_of(lesson.finding(first + i));
      for (int mode = 0; mode < modes; ++mode) poses_[i][mode] = pose[mode];
    }
  }

  CAMTRIG_HOST_DEVICE void add_row(int row) const {
    const double per_pixel = 1.0 / greatest(model_.rows[row].pixels, 1);
    Totals totals = model_.rows[row].mean;
    std::array<double, Frames> means;
    for (int i = 0; i < Frames; ++i) {
      const std::uint32_t* sums = lesson_.sums(first_ + i);
      means[i] = per_pixel * reduce<Team>(model_.tiles_of(row), std::int64_t{0}, Add{},
                                          [&](int tile) { return std::int64_t{sums[tile]}; });
      add(totals, means[i], i);
    }
    once<Team>([&] { model_.rows[row].mean = totals; });
    double* const sum = model_.sum(model_.course->side);
    for_each<Team>(model_.tiles_of(row), [&](int tile) { add_tile(tile, sum, means); });
  }

  CAMTRIG_HOST_DEVICE void add_to_course() const {
    once<Team>([&] {
      Course& course = *model_.course;
      PerMode<double> sum = course.pose_sum;
      Matrix<double, modes> products = course.pose_products;
      for (int i = 0; i < Frames; ++i) {
        for (int a = 0; a < modes; ++a) {
          sum[a] += poses_[i][a];
          for (int b = 0; b < modes; ++b) products[a][b] += poses_[i][a] * poses_[i][b];
        }
        const auto light = static_cast<float>(poses_[i][gain]);
        course.swing = {least(course.swing.down, light), greatest(course.swing.up, light)};
        course.false_run = lesson_.finding(first_ + i).is_true != 0 ? 0 : course.false_run + 1;
        if (course.false_run >= model_.rearm_frames) course.rearmed = 1;
      }
      course.pose_sum = sum;
      course.pose_products = products;
    });
  }

 private:
  constexpr void add(Totals& totals, double value, int frame) const {
    totals.sum += value;
    totals.squares += value * value;
    for (int mode = 0; mode < modes; ++mode) totals.by_pose[mode] += value * poses_[frame][mode];
  }

  CAMTRIG_HOST_DEVICE void add_tile(int tile, double* sum,
                                    const std::array<double, Frames>& row_means) const {
    Totals totals{sum[tile], model_.squares[tile]};
    for (int mode = 0; mode < modes; ++mode) totals.by_pose[mode] = model_.by_pose[mode][tile];
    double by_row_mean = model_.by_row_mean[tile];
    std::uint32_t before = model_.previous[tile];
    std::uint32_t repeats = model_.repeats[tile];
    CAMTRIG_UNROLL
    for (int i = 0; i < Frames; ++i) {
      const std::uint32_t now = lesson_.sums(first_ + i)[tile];
      const double value = static_cast<int>(now);
      add(totals, value, i);
      by_row_mean += value * row_means[i];
      repeats += now == before ? 1 : 0;
      before = now;
    }
    sum[tile] = totals.sum;
    model_.squares[tile] = totals.squares;
    for (int mode = 0; mode < modes; ++mode) model_.by_pose[mode][tile] = totals.by_pose[mode];
    model_.by_row_mean[tile] = by_row_mean;
    model_.previous[tile] = before;
    model_.repeats[tile] = repeats;
  }

  const Model& model_;
  const Lesson& lesson_;
  int first_;
  std::array<PerMode<double>, Frames> poses_;
};

}  // namespace camtrig::motion
