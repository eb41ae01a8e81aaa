#pragma once

#include "trigger/score/motion_habits.hpp"
#include "trigger/score/motion_renewal.hpp"
#include "trigger/score/motion_samples.hpp"
#include "trigger/score/motion_tally.hpp"

namespace camtrig {

/// The motion rule's model with its learning steps, which `Scorer` describes.
struct MotionBackground : motion::Model {
  const Coverage* mask;

  /// How many pixels are in a tile's sum. A tile with none never counts.
  CAMTRIG_HOST_DEVICE int pixels_in(int tile) const {
    if (mask != nullptr) return pixels_in_coverage(mask[tile]) - 1;
    return static_cast<int>(
               pixels_in_tiles(region, {tile % columns, tile / columns, 1, 1}).area()) -
           1;
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void prime(const std::uint32_t* first_sums, Range range) const {
    const Range mine = rows_from(range);
    for (int row = mine.begin; row < mine.end; ++row) {
      const Range tiles = tiles_of(row);
      for_each<Team>(tiles, [&](int tile) {
        const int pixels = pixels_in(tile);
        per_pixel[tile] = pixels > 0 ? 1.F / static_cast<float>(pixels) : 0.F;
        level[tile] = as_float(first_sums[tile]) * per_pixel[tile];
      });
      const motion::Row counts{
          reduce<Team>(tiles, 0, Add{}, [&](int tile) { return pixels_in(tile) > 0 ? 1 : 0; }),
          reduce<Team>(tiles, 0, Add{}, [&](int tile) { return greatest(pixels_in(tile), 0); })};
      once<Team>([&] { rows[row] = counts; });
    }
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void tally(const Lesson& lesson, Range range) const {
    const Range mine = rows_from(range);
    for (int row = mine.begin; row < mine.end; ++row)
      motion::RowTally<Team>(*this, lesson, row).add_lesson();
    // Of many small pieces, the last has no row to do.
    if (range.end == cells) motion::tally_course<Team>(*this, lesson);
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void renew(EpochEnd end, Range range) const {
    const Range mine = rows_from(range);
    if (mine.begin == mine.end) return;
    const motion::TileRenewal<Team> tiles(*this, renewal(end));
    for (int row = mine.begin; row < mine.end; ++row) tiles.renew_row(row);
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void summarise(EpochEnd end) const {
    const motion::Sampler<Team> sampler(*this);
    sampler.choose();
    motion::learn_habits<Team>(*this, end);
    sampler.weigh();
  }
};

}  // namespace camtrig
