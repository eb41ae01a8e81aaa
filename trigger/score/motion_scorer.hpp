#pragma once

#include <cmath>

#include "trigger/score/motion_background.hpp"
#include "trigger/score/motion_limits.hpp"
#include "trigger/score/motion_pose.hpp"

namespace camtrig {
namespace motion {

/// Compares a frame's rows of tiles with what the model expects at its pose.
template <class Team>
class Comparison {
 public:
  CAMTRIG_HOST_DEVICE Comparison(const Model& model, const std::uint32_t* sums, const Pose& pose,
                                 float black_shift, float sensitivity)
      : model_(model),
        sums_(sums),
        pose_(pose),
        limits_(model, pose),
        band_variance_(model.habits->band_variance),
        black_shift_(black_shift),
        sensitivity_(sensitivity) {
    for (int a = 0; a < modes; ++a) pose_[a] -= black_shift * model.habits->as_offset[a];
  }

  CAMTRIG_HOST_DEVICE Finding of_row(int row) const {
    const int first = row * model_.columns;
    float offset = mean_offset(row);
    const auto alone = [&](int column) { return tile_score(first + column, offset); };
    const float peak = peak_of(alone);
    if (peak < suspect * suspect) return {.score = std::sqrt(peak)};

    // An object drags the mean of its row along.
    if (peak >= 1) offset = median_offset(row);
    const Finding tiles = hits_of<5>(row, alone);
    if (tiles.is_true != 0) return tiles;

    const Beside above = beside(row, row > 0 ? -1 : 0);
    const Beside below = beside(row, row + 1 < model_.row_count() ? 1 : 0);
    return hits_of<1>(row, [&](int column) {
      const float own = alone(column);
      if (own < suspect * suspect) return own;
      return greatest(own, greatest(pooled_score(first, column, offset, above),
                                    pooled_score(first, column, offset, below)));
    });
  }

 private:
  /// From this score on, a tile is also judged together with its neighbours.
  static constexpr float suspect = 0.5F;

  /// The tiles of a row that are past their limit; as a function, joins two such sets.
  struct Hits {
    std::uint32_t peak = 0;
    std::uint32_t count = 0;
    int first = max_frame_side;
    int last = 0;

    constexpr Hits operator()(Hits a, Hits b) const {
      return {greatest(a.peak, b.peak), a.count + b.count, least(a.first, b.first),
              greatest(a.last, b.last)};
    }
  };

  /// The row above or below.
  struct Beside {
    int apart;  ///< In tiles; 0 if there is none.
    float offset;
  };

  /// What some tiles bring to a pool.
  struct Part {
    float change;
    float limit_of_two;
    float limit_of_four;

    constexpr Part operator+(Part b) const {
      return {change + b.change, limit_of_two + b.limit_of_two, limit_of_four + b.limit_of_four};
    }
  };

  constexpr float expected(int tile) const {
    const float level = model_.level[tile] + black_shift_ + dot(pose_, model_.response_of(tile));
    return least(greatest(level, 0.F), model_.full_scale);
  }

  constexpr float deviation(int tile, float offset) const {
    const float per_pixel = model_.per_pixel[tile];
    const float change = as_float(sums_[tile]) * per_pixel - expected(tile) - offset;
    return per_pixel > 0 ? change : 0.F;
  }

  /// The deviation, less what is excused.
  constexpr float excess(int tile, float offset) const {
    const float change = deviation(tile, offset);
    return sensitivity_ * (change - limits_.excused(tile, expected(tile), change));
  }

  // Scores are squared until they go into a finding.

  constexpr float tile_score(int tile, float offset) const {
    const float change = excess(tile, offset);
    return change * change / limits_.squared(tile, expected(tile));
  }

  /// The best of the pools that join a tile with its neighbours in its own row and in `other`.
  constexpr float pooled_score(int first, int column, float offset, Beside other) const {
    const int tile = first + column;
    const auto part = [&](int at, float its_offset) {
      return Part{excess(at, its_offset), limits_.squared(at, expected(at), Pool::two()),
                  limits_.squared(at, expected(at), Pool::four())};
    };
    const auto of_two = [](Part sum) { return sum.change * sum.change / (2 * sum.limit_of_two); };
    const Part own = part(tile, offset);
    const Part upright = own + part(tile + other.apart, other.offset);
    float best = other.apart != 0 ? of_two(upright) : 0;
    for (int step = -1; step <= 1; step += 2) {
      if (column + step < 0 || column + step == model_.columns) continue;
      const Part next = part(tile + step, offset);
      best = greatest(best, of_two(own + next));
      if (other.apart == 0) continue;
      const Part all = upright + next + part(tile + step + other.apart, other.offset);
      best = greatest(best, all.change * all.change / (4 * all.limit_of_four));
    }
    return best;
  }

  CAMTRIG_HOST_DEVICE Beside beside(int row, int step) const {
    return {step * model_.columns, mean_offset(row + step)};
  }

  template <class Score>
  CAMTRIG_HOST_DEVICE float peak_of(Score score) const {
    return float_of(reduce<Team>({0, model_.columns}, 0U, Greatest{},
                                 [&](int column) { return bits_of(score(column)); }));
  }

  template <int Overlap, class Score>
  CAMTRIG_HOST_DEVICE Finding hits_of(int row, Score score) const {
    const Hits hits = reduce<Team, Overlap>({0, model_.columns}, Hits{}, Hits{}, [&](int column) {
      const float squared = score(column);
      const bool hit = squared >= 1;
      return Hits{bits_of(squared), hit ? 1U : 0U, hit ? column : max_frame_side, hit ? column : 0};
    });
    Finding finding{.score = std::sqrt(float_of(hits.peak)), .hits = hits.count};
    if (hits.count == 0) return finding;
    finding.is_true = 1;
    const Region tiles{hits.first, row, hits.last - hits.first + 1, 1};
    finding.where = bounds_of(pixels_in_tiles(model_.region, tiles));
    return finding;
  }

  /// The greatest offset that banding explains. More than that is something crossing the row.
  CAMTRIG_HOST_DEVICE float band_reach(int row) const {
    const Row& tiles = model_.rows[row];
    const float thinness = static_cast<float>(greatest(tiles.tiles, 1) * Model::pixels_per_sum) /
                           static_cast<float>(greatest(tiles.pixels, 1));
    return Limits::sigmas * std::sqrt(band_variance_ * thinness);
  }

  CAMTRIG_HOST_DEVICE float mean_offset(int row) const {
    if (band_variance_ == 0) return 0;
    constexpr float steps = 1 << 16;  // Whole steps add up exactly.
    const float reach = band_reach(row);
    const float per_level = steps / reach;
    const int sum = reduce<Team>(model_.tiles_of(row), 0, Add{}, [&](int tile) {
      return static_cast<int>(within(deviation(tile, 0) * per_level, steps));
    });
    return static_cast<float>(sum) / per_level /
           static_cast<float>(greatest(model_.rows[row].tiles, 1));
  }

  CAMTRIG_HOST_DEVICE float median_offset(int row) const {
    if (band_variance_ == 0) return 0;
    constexpr int most = 64;
    const int count = least(model_.columns, most);
    const float reach = band_reach(row);
    const Median raised = median<Team, most>(count, [&](int i) {
      const int tile = row * model_.columns + i * model_.columns / count;
      return model_.per_pixel[tile] > 0 ? 2 * reach + within(deviation(tile, 0), reach) : -1.F;
    });
    return raised.count > 0 ? raised.value - 2 * reach : 0.F;
  }

  const Model& model_;
  const std::uint32_t* sums_;
  Pose pose_;
  Limits limits_;
  float band_variance_;
  float black_shift_;
  float sensitivity_;
};

}  // namespace motion

/// Scores tile sums against a background that follows the light and the camera's shake. The score
/// is the greatest of the deviations, each over its own limit. See `Scorer` for the members.
struct MotionScorer {
  motion::Setup setup;
  float sensitivity;
  const Coverage* mask = nullptr;

  CAMTRIG_HOST_DEVICE MotionBackground carve(Carver& block) const { return {{block, setup}, mask}; }
  constexpr int parts() const { return tiles_under(setup.region).height; }

  template <class Team>
  CAMTRIG_HOST_DEVICE Finding score(const MotionBackground& past, const std::uint32_t* sums,
                                    Range rows) const {
    const bool learnt = past.course->epoch.learnt != 0;
    const motion::PoseFit<Team> fit(past, sums);
    const auto [pose, misfit] = fit.robust(learnt);
    Finding finding = motion::finding_at(pose);
    if (!learnt) return finding;

    // A codec spends few bits on some frames, and then errs all over them.
    const float coarseness =
        past.habits->compressed != 0 ? least(greatest(12 * misfit, 1.F), 3.F) : 1;
    const motion::Comparison<Team> comparison(past, sums, pose, fit.black_shift(pose),
                                              sensitivity / coarseness);
    for (int row = rows.begin; row < rows.end; ++row) {
      const Finding in_row = comparison.of_row(row);
      finding.score = greatest(finding.score, in_row.score);
      if (in_row.is_true != 0) finding = MergeFindings{}(finding, in_row);
    }
    return finding;
  }
};

}  // namespace camtrig
