#pragma once

#include <array>

#include "trigger/score/motion_model.hpp"

// Adds frames to the running totals of the epoch. Each total takes them in frame order, so it does
// not matter how they came in batches.

namespace camtrig::motion {

template <class Team>
class RowTally {
 public:
  CAMTRIG_HOST_DEVICE RowTally(const Model& model, const Lesson& lesson, int row)
      : model_(model),
        lesson_(lesson),
        row_(row),
        sum_(model.sum(model.course->side)),
        per_pixel_(1.0 / greatest(model.rows[row].pixels, 1)),
        totals_(model.rows[row].mean) {}

  CAMTRIG_HOST_DEVICE void add_lesson() {
    lesson_.in_groups<Team>(
        [&](int first, auto group) { add_frames<decltype(group)::value>(first); });
    once<Team>([&] { model_.rows[row_].mean = totals_; });
  }

 private:
  /// What all tiles of the row share in one frame.
  struct Shared {
    PerMode<double> pose;
    double row_mean;
  };

  static constexpr void add(Totals& totals, double value, const Shared& frame) {
    totals.sum += value;
    totals.squares += value * value;
    for (int mode = 0; mode < modes; ++mode) totals.by_pose[mode] += value * frame.pose[mode];
  }

  template <int Frames>
  CAMTRIG_HOST_DEVICE void add_frames(int first) {
    const Range tiles = model_.tiles_of(row_);
    Team::template with_scratch<std::array<Shared, Frames>>([&](auto& frames) {
      for_each<Team>({0, Frames}, [&](int i) {
        const Pose pose = pose_of(lesson_.finding(first + i));
        for (int mode = 0; mode < modes; ++mode) frames[i].pose[mode] = pose[mode];
        const std::uint32_t* sums = lesson_.sums(first + i);
        const std::int64_t sum = reduce<Solo>(tiles, std::int64_t{0}, Add{},
                                              [&](int tile) { return std::int64_t{sums[tile]}; });
        frames[i].row_mean = per_pixel_ * static_cast<double>(sum);
      });
      Team::sync();
      for (const Shared& frame : frames) add(totals_, frame.row_mean, frame);
      for_each<Team>(tiles, [&](int tile) { add_tile<Frames>(tile, first, frames); });
      Team::sync();
    });
  }

  template <int Frames>
  CAMTRIG_HOST_DEVICE void add_tile(int tile, int first,
                                    const std::array<Shared, Frames>& frames) const {
    Totals totals{sum_[tile], model_.squares[tile]};
    for (int mode = 0; mode < modes; ++mode) totals.by_pose[mode] = model_.by_pose[mode][tile];
    double by_row_mean = model_.by_row_mean[tile];
    std::uint32_t before = model_.previous[tile];
    std::uint32_t repeats = model_.repeats[tile];
    CAMTRIG_UNROLL
    for (int i = 0; i < Frames; ++i) {
      const std::uint32_t now = lesson_.sums(first + i)[tile];
      const double value = static_cast<int>(now);
      add(totals, value, frames[i]);
      by_row_mean += value * frames[i].row_mean;
      repeats += now == before ? 1 : 0;
      before = now;
    }
    sum_[tile] = totals.sum;
    model_.squares[tile] = totals.squares;
    for (int mode = 0; mode < modes; ++mode) model_.by_pose[mode][tile] = totals.by_pose[mode];
    model_.by_row_mean[tile] = by_row_mean;
    model_.previous[tile] = before;
    model_.repeats[tile] = repeats;
  }

  const Model& model_;
  const Lesson& lesson_;
  int row_;
  double* sum_;
  double per_pixel_;
  Totals totals_;
};

/// Each lane takes one product of two modes; a mode past the last stands for 1.
template <class Team>
CAMTRIG_HOST_DEVICE void tally_poses(Course& course, const Lesson& lesson) {
  for_each<Team>({0, modes * (modes + 1)}, [&](int entry) {
    const int a = entry % modes;
    const int b = entry / modes;
    const auto part = [](const Pose& pose, int mode) {
      float chosen = 1;
      for (int each = 0; each < modes; ++each) chosen = each == mode ? pose[each] : chosen;
      return double{chosen};
    };
    double& stored = b == modes ? course.pose_sum[a] : course.pose_products[a][b];
    double total = stored;
    lesson.in_groups<Team>([&](int first, auto group) {
      for (int i = 0; i < group.value; ++i) {
        const Pose pose = pose_of(lesson.finding(first + i));
        total += part(pose, a) * part(pose, b);
      }
    });
    stored = total;
  });
}

template <class Team>
CAMTRIG_HOST_DEVICE void tally_course(const Model& model, const Lesson& lesson) {
  Course& course = *model.course;
  tally_poses<Team>(course, lesson);
  const Range frames{0, lesson.frames};
  const auto light = [&](int frame) { return pose_of(lesson.finding(frame))[gain]; };
  const Swing swing{reduce<Team>(frames, course.swing.down, Least{}, light),
                    reduce<Team>(frames, course.swing.up, Greatest{}, light)};
  const int after_last_true = reduce<Team>(frames, 0, Greatest{}, [&](int frame) {
    return lesson.finding(frame).is_true != 0 ? frame + 1 : 0;
  });
  course.epoch.note<Team>(lesson);
  once<Team>([&] {
    course.swing = swing;
    std::int64_t run = course.false_run;
    std::int64_t longest = 0;
    for (int frame = 0; frame < after_last_true; ++frame) {
      run = lesson.finding(frame).is_true != 0 ? 0 : run + 1;
      longest = greatest(longest, run);
    }
    course.false_run = run + lesson.frames - after_last_true;
    if (greatest(longest, course.false_run) >= model.rearm_frames) course.rearmed = 1;
  });
}

}  // namespace camtrig::motion
