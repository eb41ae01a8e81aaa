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

/// A view of the rows of the field that are still being blended. Row y lies at y modulo the height
/// of a tile.
struct Canvas {
  int width;
  Size tile;
  const Feather* columns;
  const Feather* rows;
  Blended* pixels;

  CAMTRIG_HOST_DEVICE Blended& at(int x, int y) const {
    return pixels[std::int64_t{y % tile.height} * width + x];
  }

  /// Aligns a tile in phase and brightness with what it overlaps, and adds it.
  template <class Team>
  CAMTRIG_HOST_DEVICE void add(const Complex<float>* picture, int left, int top) const {
    const Canvas c = *this;
    const auto weighted = [=](int x, int y) {
      return picture[y * c.tile.width + x] * (c.columns[x].flattening * c.rows[y].flattening) *
             (c.columns[x].weight * c.rows[y].weight);
    };
    // A faint flat copy of the tile lies under the canvas, so one that overlaps nothing keeps its
    // brightness and gets a mean phase of zero.
    constexpr float faint = 1e-5F;
    const auto total = [&](auto term) {
      return Team::sum(c.tile, [=](int x, int y) {
        const Complex<float> mine = weighted(x, y);
        const Blended under = c.at(left + x, top + y);
        const float level = abs(picture[y * c.tile.width + x]);
        const Complex<float> theirs{under.re + faint * level, under.im};
        return term(conj(mine) * theirs, abs(mine) * level * (under.weight + faint));
      });
    };
    const Complex<float> turn{total([](Complex<float> both, float) { return both.re; }),
                              total([](Complex<float> both, float) { return both.im; })};
    const float theirs =
        total([](Complex<float> both, float) { return std::hypot(both.re, both.im); });
    const float mine = total([](Complex<float>, float own) { return own; });
    // The frames fix each tile's brightness. Going half way keeps errors from adding up in a row.
    const float brightness = std::sqrt((theirs + tiny<float>) / (mine + tiny<float>));
    const float angle = arg(turn);
    const Complex<float> gain{brightness * std::cos(angle), brightness * std::sin(angle)};

    Team::each(c.tile, [=](int x, int y) {
      const Complex<float> value = weighted(x, y) * gain;
      Blended& sum = c.at(left + x, top + y);
      sum = {sum.re + value.re, sum.im + value.im,
             sum.weight + c.columns[x].weight * c.rows[y].weight};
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
};

}  // namespace camtrig::fpm
