#pragma once

#include <array>

#include "trigger/plan.hpp"
#include "trigger/score/background.hpp"
#include "trigger/score/small_matrix.hpp"

namespace camtrig::motion {

/// A quiet scene varies in a few ways that move all its tiles together. Each such mode starts as
/// what its name says, and learning bends it to whatever the scene really does.
enum Mode : std::uint8_t { gain, tilt_x, tilt_y, shake_x, shake_y };
constexpr int modes = 5;
template <class T>
using PerMode = std::array<T, modes>;

/// How far along each mode a frame is. The background is at zero.
using Pose = PerMode<float>;

constexpr Pose pose_of(const Finding& finding) {
  return {finding.gain - 1, finding.sway[0], finding.sway[1], finding.sway[2], finding.sway[3]};
}

constexpr Finding finding_at(const Pose& pose) {
  return {.gain = 1 + pose[gain], .sway = {pose[1], pose[2], pose[3], pose[4]}};
}

/// The least gain that a frame is given.
constexpr float darkness = 1.F / 1024;

/// The tiles that a frame's pose is fitted to. Levels are in units of each one's limit.
struct Samples {
  static constexpr int capacity = 160;
  using Values = std::array<float, capacity>;

  std::array<int, capacity> tile;
  Values scale;  ///< Turns the tile's sum into a level; 0 if it is of no use.
  Values level;
  Values sway;  ///< How far modes other than the gain usually move it.
  PerMode<Values> response;
  Values offset;           ///< One level.
  PerMode<Values> weight;  ///< Of its change, in the least-squares pose.
  // Steps on the way to the weights.
  PerMode<Values> unbanded;       ///< The response, less what a row's offset could mimic.
  Matrix<double, modes> overlap;  ///< The sum of `response` times `unbanded`.
};

/// A range of gains, less 1.
struct Swing {
  float down;
  float up;
};

/// What holds for the whole region until the epoch ends.
struct Habits {
  float typical_level;
  float typical_variance;
  int compressed;       ///< Whether the frames have been through a video codec.
  float floor;          ///< The least change that counts, in levels.
  Swing swing;          ///< The light that is familiar.
  float band_variance;  ///< Of the offset that a row of tiles shares; 0 without banding.
  Pose unproven;        ///< How much of a pose is a gain that the tiles were never seen to follow.
  float unsettled;      ///< Such gain, taken on trust while something was happening.
  Pose as_offset;       ///< The pose that comes closest to one more level everywhere.
  Pose reach;           ///< How far a pose may go.
  /// The uncertainty of the background adds `level_doubt` + pose' `doubt` pose to each unit of
  /// variance.
  float level_doubt;
  Matrix<float, modes> doubt;
};

/// Running totals of some level over an epoch.
struct Totals {
  double sum;
  double squares;
  PerMode<double> by_pose;
};

struct Row {
  int tiles;   ///< That count.
  int pixels;  ///< In their sums.
  // The same as for a tile, of the row's mean.
  Totals mean;
  double level;
  PerMode<double> response;
};

/// The course of the present epoch, and what earlier ones left for learning.
struct Course {
  EpochRecord epoch;
  int side;                ///< Which of the two `sum` arrays is filling.
  int rearmed;             ///< Whether the rule was at some time ready to fire anew.
  std::int64_t false_run;  ///< False frames in a row.
  Swing swing;
  PerMode<double> pose_sum;
  Matrix<double, modes> pose_products;
  Matrix<double, modes> evidence;  ///< The poses' scatter that the responses were fitted on.
  PerMode<double> faintest;        ///< A mode with less variance than this teaches little.
};

/// What a model is fixed by.
struct Setup {
  Region region;
  float full_scale;
  float saturates_from;  ///< A tile of this level may begin to lose its brightest pixels.
  std::int64_t rearm_frames;
};

/// What the motion rule knows of a quiet scene. A tile should read its level, plus its response to
/// each mode times the frame's pose, plus its row's offset if the sensor has banding.
struct Model : Setup {
  int columns;
  int cells;
  Habits* habits;
  Samples* samples;
  Course* course;
  Row* rows;
  float* per_pixel;  ///< Turns a tile's sum into a level; 0 if the tile never counts.
  float* level;
  PerMode<float*> response{};
  float* variance;         ///< Of what the modes leave unexplained.
  float* variance_in_row;  ///< The same, once the row's mean is taken off.
  float* clipped;          ///< How much of the level may be saturated pixels.
  int* restless;           ///< For how many disturbed epochs in a row the tile has not held still.
  float* repetition;       ///< The share of last epoch's frames that repeated the sum before.
  // Running totals of this epoch. Renewing a tile reads its neighbours' sums, so those of two
  // epochs alternate.
  double* sums;
  double* squares;
  double* by_row_mean;
  PerMode<double*> by_pose{};
  std::uint32_t* previous;
  std::uint32_t* repeats;

  CAMTRIG_HOST_DEVICE Model(Carver& block, const Setup& setup)
      : Setup(setup),
        columns(tiles_under(region).width),
        cells(static_cast<int>(tiles_under(region).area())),
        habits(block.take<Habits>()),
        samples(block.take<Samples>()),
        course(block.take<Course>()),
        rows(block.take<Row>(row_count())),
        per_pixel(per_tile<float>(block)),
        level(per_tile<float>(block)),
        variance(per_tile<float>(block)),
        variance_in_row(per_tile<float>(block)),
        clipped(per_tile<float>(block)),
        restless(per_tile<int>(block)),
        repetition(per_tile<float>(block)),
        sums(block.take<double>(2 * static_cast<std::size_t>(cells))),
        squares(per_tile<double>(block)),
        by_row_mean(per_tile<double>(block)),
        previous(per_tile<std::uint32_t>(block)),
        repeats(per_tile<std::uint32_t>(block)) {
    for (float*& array : response) array = per_tile<float>(block);
    for (double*& array : by_pose) array = per_tile<double>(block);
  }

  constexpr int row_count() const { return tiles_under(region).height; }
  constexpr int sample_count() const { return least(cells, Samples::capacity); }
  constexpr Range tiles_of(int row) const { return {row * columns, (row + 1) * columns}; }
  /// Learning goes by whole rows: a piece takes those that start among its tiles.
  constexpr Range rows_from(Range tiles) const {
    return {(tiles.begin + columns - 1) / columns, (tiles.end + columns - 1) / columns};
  }
  constexpr double* sum(int side) const { return sums + static_cast<std::size_t>(side) * cells; }

  static constexpr int pixels_per_sum = tile_side * tile_side - 1;
  /// How many times the variance of a whole tile this one has, having fewer pixels.
  constexpr float thinness(int tile) const { return per_pixel[tile] * pixels_per_sum; }

  constexpr PerMode<float> response_of(int tile) const {
    return {response[0][tile], response[1][tile], response[2][tile], response[3][tile],
            response[4][tile]};
  }

  /// However long something goes on, only a quiet epoch renews the whole background.
  constexpr Renewal renewal(EpochEnd end) const {
    const bool disturbed = end == EpochEnd::routine && course->epoch.was_true != 0;
    return disturbed ? Renewal::patch : course->epoch.renewal(end);
  }

 private:
  /// The padding keeps the arrays out of each other's cache sets.
  template <class T>
  CAMTRIG_HOST_DEVICE T* per_tile(Carver& block) const {
    return block.take<T>(cells + 32);
  }
};

}  // namespace camtrig::motion
