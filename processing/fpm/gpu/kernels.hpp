#pragma once

#include <cuda_runtime_api.h>

#include "processing/fpm/solver/blend.hpp"

// Each call queues one kernel, with a block for each tile or row.

namespace camtrig::fpm {

/// What tiles differ in besides their arrays.
struct TileFacts {
  int light_count;
  Region measured;
};

/// A view of tiles on the card, whose arrays lie back to back.
template <class Real>
struct TileBatch {
  Tile<Real> first;
  int count;
  const TileFacts* facts;

  CAMTRIG_HOST_DEVICE Tile<Real> operator[](std::int64_t i) const {
    const Shape& shape = first.shape;
    return {shape,
            facts[i].light_count,
            facts[i].measured,
            first.lights + i * shape.frames,
            first.frames + i * shape.frames * shape.tile.area(),
            first.first_object + i * shape.pupil.area(),
            first.first_pupil + i * shape.pupil.area(),
            first.spectrum + i * shape.spectrum.area(),
            first.earlier + i * shape.spectrum.area(),
            first.pupil + i * shape.pupil.area(),
            first.energy + i,
            first.pass_residuals + i * shape.passes,
            first.light_residuals + i * shape.frames};
  }
};

/// The steps between cuFFT's transforms of `waves`. A tile with fewer lights sits the rest out.
template <class Real>
struct BatchSteps {
  TileBatch<Real> tiles;
  Progress<Real>* progress;
  Complex<Real>* waves;

  void begin(cudaStream_t stream) const;
  /// Corrects for the light before, or begins a pass at light 0, and spreads this one.
  void advance(int light, cudaStream_t stream) const;
  void project(int light, cudaStream_t stream) const;
  void unfold(Complex<Real>* pictures, cudaStream_t stream) const;
};

/// The fused kernel runs all passes of a tile in one block, with the wave in shared memory. Readies
/// it for such tiles, if they are squares of 32, 64 or 128 whose wave fits.
bool prepare_fused(Size tile, int most_shared_bytes);
void solve_fused(const TileBatch<float>& tiles, cudaStream_t stream);

void blend_tile(const Canvas& canvas, const Placed& placed, cudaStream_t stream);
void take_canvas_rows(const Canvas& canvas, int top, int count, float* amplitude, float* phase,
                      cudaStream_t stream);

}  // namespace camtrig::fpm
