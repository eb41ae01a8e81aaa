#pragma once

#include <array>

#include "core/pixel_loader.hpp"
#include "trigger/score/background.hpp"
#include "trigger/score/median.hpp"
#include "trigger/tiles.hpp"

namespace camtrig {

/// Which run of bright pixels is the line, where a profile has several.
enum class RunChoice : std::uint8_t { strongest, first, last };

/// Where the line crosses one profile, as reported.
struct LinePoint {
  static constexpr int steps_per_pixel = 4096;

  std::uint32_t position = 0;  ///< In steps from the centre of the frame's first pixel.
  std::uint16_t peak = 0;
  std::uint16_t width = 0;  ///< 0 if there is no line here.
};

/// Finds a laser line in each profile: a column if the line is horizontal, else a row. It goes by
/// the tile peaks, and looks again only at the few tiles that are lit. See `Scorer` for the
/// members.
struct LaserReporter {
  static constexpr int words_per_point = sizeof(LinePoint) / sizeof(std::uint32_t);

  Region region;
  bool horizontal;
  RunChoice choice;
  bool automatic;  ///< Whether each part finds its own threshold, or takes `fixed_threshold`.
  std::uint32_t fixed_threshold;
  int max_width;
  const Coverage* mask = nullptr;

  static constexpr NoBackground carve(Carver& /*block*/) { return {}; }
  /// A part is the profiles that run through the same tiles.
  constexpr int parts() const { return tiles_under(upright()).width; }
  constexpr int report_size() const { return words_per_point * upright().width; }

  template <class Team>
  CAMTRIG_HOST_DEVICE void report(const Evidence& frame, Range range) const {
    const Region area = upright();
    const int tiles = tiles_under(area).height;
    for (int part = range.begin; part < range.end; ++part) {
      const auto peak = [&](int i) { return frame.sums[tile_index(part, i)]; };
      const Cut cut =
          automatic ? cut_for<Team>(frame, part) : Cut{fixed_threshold, fixed_threshold};
      const std::uint32_t threshold = cut.threshold;
      const Range lit{reduce<Team>({0, tiles}, tiles, Least{},
                                   [&](int i) { return peak(i) > threshold ? i : tiles; }),
                      reduce<Team>({0, tiles}, 0, Greatest{},
                                   [&](int i) { return peak(i) > threshold ? i + 1 : 0; })};
      const Region profiles = pixels_in_tiles(area, {part, 0, 1, 1});
      for_each<Team>({profiles.x, profiles.right()}, [&](int profile) {
        const LinePoint point = find_line(frame, part, profile, lit, cut);
        std::uint32_t* words = frame.report + words_per_point * (profile - area.x);
        words[0] = point.position;
        words[1] = point.peak | std::uint32_t{point.width} << 16;
      });
    }
  }

  static constexpr LinePoint point_in(const std::uint32_t* report, int profile) {
    const std::uint32_t* words = report + words_per_point * profile;
    return {words[0], static_cast<std::uint16_t>(words[1]),
            static_cast<std::uint16_t>(words[1] >> 16)};
  }

 private:
  /// Neighbouring pixels above the threshold, each weighing what it has above it.
  struct Run {
    std::uint64_t moment = 0;
    std::uint32_t weight = 0;
    std::uint32_t peak = 0;
    int width = 0;
  };

  struct Cut {
    std::uint32_t threshold;
    std::uint32_t glint;  ///< A run that peaks no higher is not the line.
  };

  /// The region turned so that profiles are columns.
  constexpr Region upright() const {
    return horizontal ? region : Region{region.y, region.x, region.height, region.width};
  }

  constexpr int tile_index(int part, int along) const {
    const int columns = tiles_under(region).width;
    return horizontal ? along * columns + part : part * columns + along;
  }

  /// The usual peak of a part's tiles. The line lights few of them.
  template <class Team>
  CAMTRIG_HOST_DEVICE std::uint32_t surroundings(const Evidence& frame, int part) const {
    constexpr int fewest_tiles = 4;
    const int tiles = tiles_under(upright()).height;
    const int samples = least(tiles, 32);
    const Median usual = median<Team>(samples, [&](int i) {
      const int tile = tile_index(part, i * tiles / samples);
      return mask != nullptr && mask[tile] == 0 ? -1.F : as_float(frame.sums[tile]);
    });
    return usual.count < fewest_tiles ? 0 : static_cast<std::uint32_t>(usual.value);
  }

  /// A threshold low on the line's flanks finds its centre best, but alone would take in glints.
  template <class Team>
  CAMTRIG_HOST_DEVICE Cut cut_for(const Evidence& frame, int part) const {
    const std::uint32_t full_scale = frame.layout.full_scale();
    const std::uint32_t base = surroundings<Team>(frame, part);
    const std::uint32_t top = reduce<Team>({0, tiles_under(upright()).height}, base, Greatest{},
                                           [&](int i) { return frame.sums[tile_index(part, i)]; });
    const std::uint32_t glint = base + full_scale * 15 / 100;
    return {top > glint ? base + greatest((top - base) / 7, full_scale / 16) : top, glint};
  }

  using Levels = std::array<std::uint32_t, tile_side>;

  /// A profile's pixels in one tile, with 0 for those that do not count.
  CAMTRIG_HOST_DEVICE Levels levels_in(const Evidence& frame, int tile, int profile,
                                       int start) const {
    const Region area = upright();
    const Coverage coverage = mask == nullptr ? whole_tile : mask[tile];
    const bool all_count =
        coverage == whole_tile && start >= area.y && start + tile_side <= area.bottom();
    Levels levels;
    with_packing(frame.layout.packing, [&](auto known) {
      const auto level = [&](int x, int y) {
        return least(load_pixel<known.value>(frame.pixels + frame.layout.stride * y, x),
                     frame.layout.full_scale());
      };
      if (all_count && horizontal) {
        for (int i = 0; i < tile_side; ++i) levels[i] = level(profile, start + i);
      } else if (all_count) {
        for (int i = 0; i < tile_side; ++i) levels[i] = level(start + i, profile);
      } else {
        for (int i = 0; i < tile_side; ++i) {
          // Loading regardless, from inside the region, lets all eight loads overlap.
          const int along = least(greatest(start + i, area.y), area.bottom() - 1);
          const int x = horizontal ? profile : along;
          const int y = horizontal ? along : profile;
          const bool counts = along == start + i &&
                              (coverage >> (y % tile_side * tile_side + x % tile_side) & 1) != 0;
          levels[i] = level(x, y) * counts;
        }
      }
    });
    return levels;
  }

  CAMTRIG_HOST_DEVICE LinePoint find_line(const Evidence& frame, int part, int profile, Range lit,
                                          Cut cut) const {
    const std::uint32_t threshold = cut.threshold;
    Run best;
    Run run;
    const auto end_run = [&] {
      const bool better = choice == RunChoice::strongest
                              ? run.weight > best.weight
                              : choice == RunChoice::last || best.width == 0;
      if (run.peak > cut.glint && run.width <= max_width && better) best = run;
      run = {};
    };
    for (int along = lit.begin; along < lit.end; ++along) {
      const int tile = tile_index(part, along);
      if (frame.sums[tile] <= threshold) {
        end_run();
        continue;
      }
      int position = (tiles_under(upright()).y + along) * tile_side;
      const Levels levels = levels_in(frame, tile, profile, position);
      // Most of a lit room is in runs that are already too wide, of which only the end matters.
      if (run.width > max_width &&
          reduce<Solo>({0, tile_side}, ~0U, Least{}, [&](int i) { return levels[i]; }) > threshold)
        continue;
      for (const std::uint32_t seen : levels) {
        if (seen > threshold) {
          run = {run.moment + std::uint64_t{seen - threshold} * position,
                 run.weight + seen - threshold, greatest(run.peak, seen), run.width + 1};
        } else {
          end_run();
        }
        ++position;
      }
    }
    end_run();
    if (best.width == 0) return {};
    return {static_cast<std::uint32_t>(
                (best.moment * LinePoint::steps_per_pixel + best.weight / 2) / best.weight),
            static_cast<std::uint16_t>(best.peak), static_cast<std::uint16_t>(best.width)};
  }
};

}  // namespace camtrig
