#pragma once

#include <array>

#include "trigger/plan.hpp"
#include "trigger/score/background.hpp"
#include "trigger/score/median.hpp"

namespace camtrig {

/// What the motion rule knows of a quiet scene: each tile's level, how that level follows the
/// light, and how much it varies besides. See `Scorer` for the learning steps.
struct MotionBackground {
  /// Only tiles between these shares of full scale tell how bright the light is.
  static constexpr float dark = 1.F / 64;
  static constexpr float bright = 0.9F;
  static constexpr int fewest_samples = 4;

  struct Summary {
    EpochRecord epoch;
    double swing_sum;  ///< Of gain - 1, this epoch.
    double swing_squares;
    double slope_weight;  ///< How much flicker the slopes were fitted on.
    float typical_level;
    float typical_variance;
    float floor;
    float level_doubt;  ///< What the uncertainty of a level, and of a slope, adds to a variance.
    float slope_doubt;
    /// The tiles that give the gain, and what turns the sum of each into one; negative if unusable.
    std::array<int, max_samples> sample_tile;
    std::array<float, max_samples> sample_factor;
  };

  Region region;
  int cells;
  float full_scale;
  Summary* summary;
  float* per_pixel;  ///< Turns a tile's sum into a level.
  float* level;
  float* slope;  ///< The level's change for each unit of gain.
  float* variance;
  std::uint32_t* repeated;  ///< How often the sum was the previous frame's, last epoch.
  // Running totals of this epoch.
  double* sum;
  double* sum_of_squares;
  double* sum_by_swing;
  std::uint32_t* previous;
  std::uint32_t* repeats;

  CAMTRIG_HOST_DEVICE MotionBackground(Carver& block, const Region& watched, float top_level)
      : region(watched),
        cells(static_cast<int>(tiles_under(watched).area())),
        full_scale(top_level),
        summary(block.take<Summary>()),
        per_pixel(block.take<float>(cells)),
        level(block.take<float>(cells)),
        slope(block.take<float>(cells)),
        variance(block.take<float>(cells)),
        repeated(block.take<std::uint32_t>(cells)),
        sum(block.take<double>(cells)),
        sum_of_squares(block.take<double>(cells)),
        sum_by_swing(block.take<double>(cells)),
        previous(block.take<std::uint32_t>(cells)),
        repeats(block.take<std::uint32_t>(cells)) {}

  constexpr int samples() const { return least(cells, max_samples); }

  /// The region's pixels in some of its tiles.
  constexpr Region pixels_of(const Region& tiles) const {
    const Region all = tiles_under(region);
    return intersection(region, {(all.x + tiles.x) * tile_side, (all.y + tiles.y) * tile_side,
                                 tiles.width * tile_side, tiles.height * tile_side});
  }

  /// How many times the variance of a whole tile this one has, being cut by the region's edge.
  constexpr float thinness(int tile) const { return per_pixel[tile] * (tile_side * tile_side - 1); }

  /// How far a tile may stray from its expected level at one gain, squared.
  CAMTRIG_HOST_DEVICE auto squared_limits(float gain) const {
    constexpr float sigmas = 8;
    constexpr float contrast = 0.03F;
    const float spread = sigmas * sigmas *
                         (greatest(gain, 1.F) * summary->level_doubt +
                          (gain - 1) * (gain - 1) * summary->slope_doubt);
    const float typical_variance = summary->typical_variance;
    const float variance_per_level = typical_variance / summary->typical_level;
    const float lit_level = gain * summary->typical_level;
    const float floor = summary->floor * summary->floor;
    return [=, this](int tile, float expected) {
      const float pooled = greatest(typical_variance, variance_per_level * level[tile]);
      const float noise = spread * greatest(variance[tile], pooled * thinness(tile));
      const float faintest = contrast * greatest(expected, lit_level);
      return greatest(greatest(noise, faintest * faintest), floor * thinness(tile));
    };
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void prime(const std::uint32_t* sums, Range range) const {
    const int columns = tiles_under(region).width;
    for_each<Team>(range, [&](int tile) {
      const auto pixels = pixels_of({tile % columns, tile / columns, 1, 1}).area() - 1;
      per_pixel[tile] = 1.F / static_cast<float>(greatest<std::int64_t>(pixels, 1));
      level[tile] = as_float(sums[tile]) * per_pixel[tile];
    });
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void tally(const Lesson& lesson, Range range) const {
    const bool leads = range.begin == 0;
    double swing_sum = leads ? summary->swing_sum : 0;
    double swing_squares = leads ? summary->swing_squares : 0;
    lesson.in_groups([&](int first, auto group) {
      std::array<double, decltype(group)::value> swings;
      for (int i = 0; i < group.value; ++i) {
        swings[i] = lesson.finding(first + i).gain - 1.0;
        swing_sum += swings[i];
        swing_squares += swings[i] * swings[i];
      }
      for_each<Team>(range, [&](int tile) { tally_tile(lesson, first, swings, tile); });
    });
    if (!leads) return;
    summary->epoch.note<Team>(lesson);
    once<Team>([&] {
      summary->swing_sum = swing_sum;
      summary->swing_squares = swing_squares;
    });
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void renew(EpochEnd end, Range range) const {
    const Renewal renewal = summary->epoch.renewal(end);
    const Flicker light = flicker(renewal);
    const double frames = summary->epoch.frames;
    if (renewal == Renewal::patch) {
      // Something happened. What has come to rest joins the background; the rest only rescales.
      const auto squared_limit = squared_limits(1);
      for_each<Team>(range, [&](int tile) {
        const Moments seen = moments(tile, light);
        const double scaled_slope = light.gain * slope[tile];
        const double scaled = greatest(level[tile] + slope[tile] * (light.gain - 1), 0.0);
        const bool steady = 16 * seen.unexplained(scaled_slope, light) / frames <
                            squared_limit(tile, static_cast<float>(seen.mean));
        level[tile] = steady ? seen.mean : scaled;
        slope[tile] = steady ? scaled_slope * (seen.mean + 1) / (scaled + 1) : scaled_slope;
      });
    } else if (renewal != Renewal::keep) {
      const double old = summary->epoch.past_weight(renewal);
      for_each<Team>(range, [&](int tile) {
        const Moments seen = moments(tile, light);
        // Without flicker to go by, a tile is taken to scale with the light.
        const double fitted =
            (seen.along + light.past * light.gain * slope[tile] + light.prior * seen.mean) /
            (light.power + light.past + light.prior);
        level[tile] = seen.mean;
        slope[tile] = fitted;
        variance[tile] =
            (old * variance[tile] + seen.unexplained(fitted, light)) / (old + frames - 2);
      });
    }
    for_each<Team>(range, [&](int tile) {
      repeated[tile] = repeats[tile];
      sum[tile] = sum_of_squares[tile] = sum_by_swing[tile] = repeats[tile] = 0;
    });
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void summarise(EpochEnd end) const {
    for_each<Team>({0, samples()}, [&](int i) { choose_sample(i); });
    Team::sync();
    if (end == EpochEnd::none) return;

    const int usable = reduce<Team>({0, samples()}, 0, Add{},
                                    [&](int i) { return summary->sample_factor[i] > 0 ? 1 : 0; });
    const auto counts = [&](int i) {
      return usable < fewest_samples || summary->sample_factor[i] > 0;
    };
    const auto typical = [&](auto of_tile) {
      return median<Team>(
          samples(), [&](int i) { return counts(i) ? of_tile(summary->sample_tile[i]) : -1.F; });
    };
    const Median typical_level = typical([&](int tile) { return level[tile]; });
    const Median typical_variance =
        typical([&](int tile) { return variance[tile] / thinness(tile); });
    const double exact_repeats = reduce<Team>({0, samples()}, 0U, Add{}, [&](int i) {
      return counts(i) ? repeated[summary->sample_tile[i]] : 0;
    });

    once<Team>([&] {
      const Renewal renewal = summary->epoch.renewal(end);
      const double frames = summary->epoch.frames;
      summary->typical_level = greatest(typical_level.value, 1.F);
      summary->typical_variance = typical_variance.value;
      if (renewal == Renewal::replace || renewal == Renewal::blend) {
        // A sensor never repeats itself; a video codec does, and then corrects itself in a jump.
        const bool compressed = exact_repeats > 0.15 * frames * typical_level.count;
        const Flicker light = flicker(renewal);
        const double weight = light.past + light.power;
        summary->floor = compressed ? full_scale * 5 / 255 : 1;
        summary->slope_weight = weight;
        summary->level_doubt = 1 + 1 / frames;
        summary->slope_doubt = weight / ((weight + light.prior) * (weight + light.prior));
      }
      summary->swing_sum = summary->swing_squares = 0;
      summary->epoch.close(renewal, 2);
    });
  }

 private:
  /// The light over an epoch, with u = a frame's gain / the mean gain - 1.
  struct Flicker {
    double gain;   ///< The mean.
    double power;  ///< The sum of u².
    double past;   ///< The weight of earlier epochs' slopes, in the same unit.
    double prior;  ///< The weight of the guess that a tile scales with the light.
  };

  /// A tile over an epoch, with d = its level - the mean.
  struct Moments {
    double mean;
    double squares;  ///< The sum of d².
    double along;    ///< The sum of u d.

    constexpr double unexplained(double tile_slope, const Flicker& light) const {
      return greatest(squares - tile_slope * (2 * along - tile_slope * light.power), 0.0);
    }
  };

  constexpr Flicker flicker(Renewal renewal) const {
    constexpr double faintest_flicker = 0.003;
    const double frames = summary->epoch.frames;
    const double swing = summary->swing_sum / greatest(frames, 1.0);
    const double gain = 1 + swing;
    return {gain,
            greatest(summary->swing_squares - swing * summary->swing_sum, 0.0) / (gain * gain),
            renewal == Renewal::blend ? EpochRecord::memory * summary->slope_weight : 0,
            faintest_flicker * faintest_flicker * frames};
  }

  constexpr Moments moments(int tile, const Flicker& light) const {
    const double scale = per_pixel[tile];
    const double mean = scale * sum[tile] / summary->epoch.frames;
    return {mean, scale * (scale * sum_of_squares[tile] - mean * sum[tile]),
            (scale * sum_by_swing[tile] - mean * summary->swing_sum) / light.gain};
  }

  template <std::size_t Frames>
  CAMTRIG_HOST_DEVICE void tally_tile(const Lesson& lesson, int first,
                                      const std::array<double, Frames>& swings, int tile) const {
    double total = sum[tile];
    double squares = sum_of_squares[tile];
    double by_swing = sum_by_swing[tile];
    std::uint32_t before = previous[tile];
    std::uint32_t same = repeats[tile];
    for (std::size_t i = 0; i < Frames; ++i) {
      const std::uint32_t now = lesson.sums(first + static_cast<int>(i))[tile];
      const double value = static_cast<int>(now);
      total += value;
      squares += value * value;
      by_swing += value * swings[i];
      same += now == before ? 1 : 0;
      before = now;
    }
    sum[tile] = total;
    sum_of_squares[tile] = squares;
    sum_by_swing[tile] = by_swing;
    previous[tile] = before;
    repeats[tile] = same;
  }

  /// Takes a usable tile from the sample's own stretch of the region. Starting at a scrambled
  /// place keeps the samples from lining up in a few columns.
  constexpr void choose_sample(int i) const {
    constexpr int most_tries = 8;
    const Range stretch = piece_of(cells, i, samples());
    const int length = stretch.end - stretch.begin;
    const int start = static_cast<int>(i * 2654435761U >> 16);
    const int tries = least(length, most_tries);
    int tile = 0;
    bool usable = false;
    for (int attempt = 0; attempt < tries && !usable; ++attempt) {
      tile = stretch.begin + (start + attempt * length / tries) % length;
      usable = level[tile] > dark * full_scale && level[tile] < bright * full_scale;
    }
    summary->sample_tile[i] = tile;
    summary->sample_factor[i] = usable ? per_pixel[tile] / level[tile] : -1;
  }
};

}  // namespace camtrig
