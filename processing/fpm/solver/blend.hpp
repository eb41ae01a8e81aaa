#pragma once

#include "processing/fpm/solver/update.hpp"

// Seam correction, written once for a team (see update.hpp).

namespace camtrig::fpm {

/// What a tile's column or row is multiplied by. A pixel takes the product of the two.
struct Feather {
  Complex<float> flattening;  ///< Undoes the bowl that a spherical wave leaves in the phase.
  float weight;
};

/// A weighted sum of tiles.
struct Blended {
  float re;
  float im;
  float weight;
};

/// How one row of a tile compares with what it overlaps.
struct Match {
  float turn_re;  ///< The sum of conj(mine) theirs.
  float turn_im;
  float theirs;  ///< The sum of its moduli.
  float mine;    ///< What that would be if both were as bright.
};

/// A tile, and where its corner lies on the canvas.
struct Placed {
  const Complex<float>* picture;
  int left;
  int top;
};

/// A view of the rows of the field that are still being blended. Row y lies at y modulo the height
/// of a tile. To add a tile: match each of its rows, take their `gain`, and add each row.
struct Canvas {
  int width;
  Size tile;
  const Feather* columns;
  const Feather* rows;
  Blended* pixels;
  Match* matches;  ///< For each row of the tile that is being added.

  CAMTRIG_HOST_DEVICE Blended& at(int x, int y) const {
    return pixels[std::int64_t{y % tile.height} * width + x];
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void match_row(Placed placed, int y) const {
    const Canvas c = *this;
    const Complex<float>* row = placed.picture + y * tile.width;
    const Blended* under = &at(placed.left, placed.top + y);
    // A faint flat copy of the tile lies under the canvas, so one that overlaps nothing keeps its
    // brightness and gets a mean phase of zero.
    const auto total = [&](auto term) {
      return Team::sum({tile.width, 1}, [=](int x, int) {
        constexpr float faint = 1e-5F;
        const float level = abs(load(row[x]));
        return term(c.feathered(load(row[x]), x, y),
                    Complex<float>{under[x].re + faint * level, under[x].im},
                    level * (under[x].weight + faint));
      });
    };
    const Match match{total([](auto mine, auto theirs, float) { return (conj(mine) * theirs).re; }),
                      total([](auto mine, auto theirs, float) { return (conj(mine) * theirs).im; }),
                      total([](auto mine, auto theirs, float) { return abs(mine) * abs(theirs); }),
                      total([](auto mine, auto, float alike) { return abs(mine) * alike; })};
    if (Team::leads()) matches[y] = match;
  }

  /// What aligns the tile in phase and brightness with what it overlaps.
  template <class Team>
  CAMTRIG_HOST_DEVICE Complex<float> gain() const {
    const auto total = [&](float Match::* part) {
      return Team::sum({tile.height, 1},
                       [part, all = matches](int y, int) { return all[y].*part; });
    };
    const float angle = arg(Complex<float>{total(&Match::turn_re), total(&Match::turn_im)});
    const float theirs = total(&Match::theirs) + tiny<float>;
    // The frames fix each tile's brightness. Going half way keeps errors from adding up in a row.
    const float brightness = std::sqrt(theirs / (total(&Match::mine) + tiny<float>));
    return phasor(angle) * brightness;
  }

  template <class Team>
  CAMTRIG_HOST_DEVICE void add_row(Placed placed, int y, Complex<float> gain) const {
    const Canvas c = *this;
    const Complex<float>* row = placed.picture + y * tile.width;
    Blended* sums = &at(placed.left, placed.top + y);
    Team::each({tile.width, 1}, [=](int x, int) {
      const Complex<float> value = c.feathered(load(row[x]), x, y) * gain;
      sums[x].re += value.re;
      sums[x].im += value.im;
      sums[x].weight += c.columns[x].weight * c.rows[y].weight;
    });
  }

  /// Gives out a row that no more tiles will touch, and clears its place.
  template <class Team>
  CAMTRIG_HOST_DEVICE void take_row(int y, float* amplitude, float* phase) const {
    Blended* row = &at(0, y);
    Team::each({width, 1}, [=](int x, int) {
      const Complex<float> value = Complex<float>{row[x].re, row[x].im} * (1 / row[x].weight);
      amplitude[x] = abs(value);
      phase[x] = arg(value);
      row[x] = {};
    });
  }

 private:
  CAMTRIG_HOST_DEVICE Complex<float> feathered(Complex<float> value, int x, int y) const {
    return value * (load(columns[x].flattening) * load(rows[y].flattening)) *
           (columns[x].weight * rows[y].weight);
  }
};

}  // namespace camtrig::fpm
