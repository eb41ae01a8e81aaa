#include "gpu/runtime/device.hpp"
#include "processing/fpm/gpu/block.cuh"
#include "processing/fpm/gpu/kernels.hpp"

// A line of 128 is transformed in place in two steps: 8 coarse transforms of 16 samples that lie 8
// apart, then 16 fine ones of 8 neighbours. That leaves pixel q + 16 r at place 8 q + r. The way
// back undoes the steps in reverse, so nothing is ever reordered, and the frame is imposed in
// registers between the two fine steps of the columns. Neighbouring threads take neighbouring
// lines, which the odd pitch puts in different banks. Rows beyond the pupil are skipped.

namespace camtrig::fpm {
namespace {

using Value = Complex<float>;

constexpr int threads = 1024;
constexpr int side = fused_side;
constexpr int coarse = 16;
constexpr int fine = side / coarse;
constexpr int inverse = 1;
constexpr int forward = -1;
using Team = Block<threads>;

/// Times exp(Sign 2 pi i `sixteenths` / 16), for a constant from 0 to 7.
template <int Sign>
__device__ __forceinline__ Value turned(Value value, int sixteenths) {
  constexpr float cosines[] = {1, 0.92387953251F, 0.70710678119F, 0.38268343237F, 0};
  if (sixteenths >= 4) value = {-Sign * value.im, Sign * value.re};
  const int rest = sixteenths % 4;
  return rest == 0 ? value : value * Value{cosines[rest], Sign * cosines[4 - rest]};
}

/// In registers.
template <int Sign, int N>
__device__ __forceinline__ void transform(Value (&values)[N]) {
  if constexpr (N > 1) {
    Value even[N / 2];
    Value odd[N / 2];
#pragma unroll
    for (int i = 0; i < N / 2; ++i) {
      even[i] = values[2 * i];
      odd[i] = values[2 * i + 1];
    }
    transform<Sign>(even);
    transform<Sign>(odd);
#pragma unroll
    for (int i = 0; i < N / 2; ++i) {
      const Value other = turned<Sign>(odd[i], i * 16 / N);
      values[i] = even[i] + other;
      values[i + N / 2] = even[i] - other;
    }
  }
}

/// The wave's rows or its columns.
template <int LineStride, int Stride>
struct Lines {
  Value* wave;
  const Value* twiddles;  ///< exp(2 pi i k / 128)
  int count;
  int live;  ///< The spectrum is zero from here on, and is not wanted there.

  /// Calls `body(line, group)` for each of `Groups` transforms in every line.
  template <int Groups, class Body>
  __device__ __forceinline__ void each(Body body) const {
    const int thread = threadIdx.x;
    // The warps without a line are the last ones, which leaves all four schedulers equally busy.
    constexpr int at_once = threads / side;
    const int warp = thread / 32;
    const int line = warp / at_once * 32 + thread % 32;
    if (line < count) {
#pragma unroll
      for (int first = 0; first < Groups; first += at_once) body(line, first + warp % at_once);
    }
    __syncthreads();
  }

  __device__ __forceinline__ Value& at(int line, int place) const {
    return wave[line * LineStride + place * Stride];
  }

  __device__ __forceinline__ void coarse_inverse() const {
    each<fine>([&](int line, int group) {
      Value values[coarse];
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        values[i] = group + fine * i < live ? at(line, group + fine * i) : Value{};
      transform<inverse>(values);
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        at(line, group + fine * i) = i == 0 ? values[i] : values[i] * twiddles[group * i];
    });
  }

  __device__ __forceinline__ void coarse_forward() const {
    each<fine>([&](int line, int group) {
      Value values[coarse];
#pragma unroll
      for (int i = 0; i < coarse; ++i) {
        values[i] = at(line, group + fine * i);
        if (i > 0) values[i] = values[i] * conj(twiddles[group * i]);
      }
      transform<forward>(values);
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        if (group + fine * i < live) at(line, group + fine * i) = values[i];
    });
  }

  /// Calls `change(values, line, group)` on each run of neighbours.
  template <class Change>
  __device__ __forceinline__ void fine_step(Change change) const {
    each<coarse>([&](int line, int group) {
      Value values[fine];
#pragma unroll
      for (int i = 0; i < fine; ++i) values[i] = at(line, fine * group + i);
      change(values, line, group);
#pragma unroll
      for (int i = 0; i < fine; ++i) at(line, fine * group + i) = values[i];
    });
  }
};

/// From spectrum to spectrum, by way of the light's frame. Returns this thread's residual.
__device__ __forceinline__ float project(const Tile<float>& tile, int index, Value* wave,
                                         const Value* twiddles) {
  const Lines<fused_pitch, 1> rows{wave, twiddles, tile.shape.pupil.height, tile.shape.pupil.width};
  const Lines<1, fused_pitch> columns{wave, twiddles, side, tile.shape.pupil.height};
  const Light light = tile.lights[index];
  const std::uint16_t* frame = tile.frame_of(light);
  constexpr int cache_line = 64;  // Pixels.
  if (threadIdx.x < side * side / cache_line)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(frame + threadIdx.x * cache_line));

  float residual = 0;
  rows.coarse_inverse();
  rows.fine_step([](Value(&values)[fine], int, int) { transform<inverse>(values); });
  columns.coarse_inverse();
  columns.fine_step([&](Value(&values)[fine], int line, int group) {
    const int x = line / fine + coarse * (line % fine);
    const std::uint16_t* levels = frame + group * side + x;
    transform<inverse>(values);
#pragma unroll
    for (int i = 0; i < fine; ++i)
      residual += impose(values[i], intensity_of<float>(__ldg(levels + i * coarse * side), light),
                         holds(tile.measured, x, group + i * coarse), 1.0F / (side * side));
    transform<forward>(values);
  });
  columns.coarse_forward();
  rows.fine_step([](Value(&values)[fine], int, int) { transform<forward>(values); });
  rows.coarse_forward();
  return residual;
}

__global__ __launch_bounds__(threads) void fused_kernel(TileBatch<float> tiles) {
  extern __shared__ Value wave[];
  __shared__ Value twiddles[side];
  if (threadIdx.x < side)
    sincospif(2.0F * threadIdx.x / side, &twiddles[threadIdx.x].im, &twiddles[threadIdx.x].re);

  const Tile<float> tile = tiles[blockIdx.x];
  Progress<float> progress = tile.begin<Team>();
  for (int pass = 0; pass < tile.shape.passes; ++pass) {
    tile.begin_pass<Team>(progress);
    for (int light = 0; light < tile.light_count; ++light) {
      tile.spread<Team>(light, wave, fused_pitch, progress);
      tile.note_residual<Team>(light, Team::total(project(tile, light, wave, twiddles)), progress);
      tile.correct<Team>(light, wave, fused_pitch, progress);
    }
  }
}

}  // namespace

void solve_fused(const TileBatch<float>& tiles, cudaStream_t stream) {
  gpu::check(cudaFuncSetAttribute(fused_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  fused_shared_bytes),
             "reserve shared memory");
  fused_kernel<<<tiles.count, threads, fused_shared_bytes, stream>>>(tiles);
  gpu::check(cudaGetLastError(), "start a kernel");
}

}  // namespace camtrig::fpm
