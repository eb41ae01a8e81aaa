#pragma once

#include "trigger/score/motion_model.hpp"

namespace camtrig::motion {

/// What the levels of a tile and its neighbours suggest about it, before anything is learnt.
struct Surroundings {
  PerMode<float> response;
  float clipped;  ///< As in `Model`.
};

/// From -1 at one edge to 1 at the other.
constexpr float from_centre(int index, int count) {
  return static_cast<float>(2 * index + 1 - count) / static_cast<float>(count);
}

template <class LevelOf>
constexpr Surroundings survey(const Model& model, int column, int row, LevelOf level_of) {
  const int tile = row * model.columns + column;
  const float level = level_of(tile);
  const auto beside = [&](bool exists, int step) {
    const int other = exists ? tile + step : tile;
    const float its_level = level_of(other);
    return model.per_pixel[other] > 0 ? its_level : level;
  };
  const float left = beside(column > 0, -1);
  const float right = beside(column + 1 < model.columns, 1);
  const float above = beside(row > 0, -model.columns);
  const float below = beside(row + 1 < model.row_count(), model.columns);

  // A tile much brighter than a neighbour may be that neighbour's level with saturated pixels in
  // it.
  const float top = model.full_scale;
  const float darkest = least(least(least(left, right), least(above, below)), level);
  const float brightest = greatest(greatest(left, right), greatest(above, below));
  const float share = (level - darkest) / (top + 1 - darkest);
  const bool suspect = greatest(share / 0.25F, brightest / model.saturates_from) > 1;
  return {{level, level * from_centre(column, model.columns),
           level * from_centre(row, model.row_count()), (left - right) / (2 * tile_side),
           (above - below) / (2 * tile_side)},
          suspect ? least(level, (1.25F * share + 0.05F) * top) : 0.F};
}

}  // namespace camtrig::motion
