#include "gpu/runtime/device.hpp"
#include "processing/fpm/gpu/block.cuh"
#include "processing/fpm/gpu/kernels.hpp"

namespace camtrig::fpm {
namespace {

constexpr int threads = 1024;
using Team = Block<threads>;
constexpr int row_threads = 128;
using RowTeam = Block<row_threads>;

template <int Threads = threads, class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), int blocks, cudaStream_t stream,
            Arguments... arguments) {
  kernel<<<blocks, Threads, 0, stream>>>(arguments...);
  gpu::check(cudaGetLastError(), "start a kernel");
}

/// Runs `step` on this block's tile, its wave and its progress, which it keeps for the next kernel.
template <class Real, class Step>
__device__ __forceinline__ void resume(const BatchSteps<Real>& steps, Step step) {
  const Tile<Real> tile = steps.tiles[blockIdx.x];
  Progress<Real> progress = steps.progress[blockIdx.x];
  __syncthreads();
  step(tile, steps.waves + blockIdx.x * tile.shape.tile.area(), progress);
  if (Team::leads()) steps.progress[blockIdx.x] = progress;
}

template <class Real>
__global__ __launch_bounds__(threads) void begin_kernel(BatchSteps<Real> steps) {
  const Progress<Real> progress = steps.tiles[blockIdx.x].template begin<Team>();
  if (Team::leads()) steps.progress[blockIdx.x] = progress;
}

template <class Real>
__global__ __launch_bounds__(threads) void advance_kernel(BatchSteps<Real> steps, int light) {
  resume(steps, [&](const Tile<Real>& tile, Complex<Real>* wave, Progress<Real>& progress) {
    const int pitch = tile.shape.tile.width;
    if (light == 0)
      tile.template begin_pass<Team>(progress);
    else if (light <= tile.light_count)
      tile.template correct<Team>(light - 1, wave, pitch, progress);
    if (light >= tile.light_count) return;
    Team::each(tile.shape.tile, [=](int x, int y) { wave[y * pitch + x] = {}; });
    tile.template spread<Team>(light, wave, pitch, progress);
  });
}

template <class Real>
__global__ __launch_bounds__(threads) void project_kernel(BatchSteps<Real> steps, int light) {
  resume(steps, [&](const Tile<Real>& tile, Complex<Real>* wave, Progress<Real>& progress) {
    if (light >= tile.light_count) return;
    const Size size = tile.shape.tile;
    const Light lit = tile.lights[light];
    const std::uint16_t* frame = tile.frame_of(lit);
    const Real scale = 1 / static_cast<Real>(size.area());
    const Real residual = Team::sum(size, [&](int x, int y) {
      const int at = y * size.width + x;
      Complex<Real> value = wave[at];
      const Real own =
          impose<Real>(value.re, value.im, frame[at], lit, holds(tile.measured, x, y), scale);
      wave[at] = value;
      return own;
    });
    tile.template note_residual<Team>(light, residual, progress);
  });
}

template <class Real>
__global__ __launch_bounds__(threads) void unfold_kernel(TileBatch<Real> tiles,
                                                         Complex<Real>* pictures) {
  const Size size = tiles.first.shape.picture();
  tiles[blockIdx.x].template unfold<Team>(pictures + blockIdx.x * size.area(), size.width);
}

__global__ void match_kernel(Canvas canvas, Placed placed) {
  canvas.match_row<RowTeam>(placed, blockIdx.x);
}

__global__ void add_kernel(Canvas canvas, Placed placed) {
  canvas.add_row<RowTeam>(placed, blockIdx.x, canvas.gain<RowTeam>());
}

__global__ void take_kernel(Canvas canvas, int top, float* amplitude, float* phase) {
  const std::int64_t at = std::int64_t{blockIdx.x} * canvas.width;
  canvas.take_row<RowTeam>(top + blockIdx.x, amplitude + at, phase + at);
}

}  // namespace

template <class Real>
void BatchSteps<Real>::begin(cudaStream_t stream) const {
  launch(begin_kernel<Real>, tiles.count, stream, *this);
}

template <class Real>
void BatchSteps<Real>::advance(int light, cudaStream_t stream) const {
  launch(advance_kernel<Real>, tiles.count, stream, *this, light);
}

template <class Real>
void BatchSteps<Real>::project(int light, cudaStream_t stream) const {
  launch(project_kernel<Real>, tiles.count, stream, *this, light);
}

template <class Real>
void BatchSteps<Real>::unfold(Complex<Real>* pictures, cudaStream_t stream) const {
  launch(unfold_kernel<Real>, tiles.count, stream, tiles, pictures);
}

template struct BatchSteps<float>;
template struct BatchSteps<double>;

void blend_tile(const Canvas& canvas, const Placed& placed, cudaStream_t stream) {
  launch<row_threads>(match_kernel, canvas.tile.height, stream, canvas, placed);
  launch<row_threads>(add_kernel, canvas.tile.height, stream, canvas, placed);
}

void take_canvas_rows(const Canvas& canvas, int top, int count, float* amplitude, float* phase,
                      cudaStream_t stream) {
  launch<row_threads>(take_kernel, count, stream, canvas, top, amplitude, phase);
}

}  // namespace camtrig::fpm
