#include <optional>

#include "gpu/runtime/device.hpp"
#include "processing/fpm/gpu/block.cuh"
#include "processing/fpm/gpu/kernels.hpp"
#include "processing/fpm/solver/butterflies.hpp"

// A line of 128 is transformed in place in two steps: 8 coarse transforms of 16 samples that lie 8
// apart, then 16 fine ones of 8 neighbours. That leaves pixel q + 16 r at place 8 q + r. The way
// back undoes the steps in reverse, so nothing is ever reordered, and the frame is imposed in
// registers between the two fine steps of the columns. Neighbouring threads take neighbouring
// lines, which the odd pitch puts in different banks. Rows beyond the pupil are skipped. Shorter
// lines have shorter fine transforms.

namespace camtrig::fpm {
namespace {

using Value = Complex<float>;

constexpr int coarse = 16;

constexpr int threads_for(int side) { return side * side / coarse; }
constexpr int pitch_for(int side) { return side + 1; }

/// The wave's rows or its columns.
template <int Side, int LineStride, int Stride>
struct Lines {
  static constexpr int fine = Side / coarse;

  Value* wave;
  const Value* twiddles;  ///< exp(2 pi i k / Side)
  int count;
  int live;  ///< The spectrum is zero from here on, and is not wanted there.

  /// Calls `body(line, group)` for each of `Groups` transforms in every line.
  template <int Groups, class Body>
  __device__ __forceinline__ void each(Body body) const {
    const unsigned thread = threadIdx.x;
    // The warps without a line are the last ones, which leaves all four schedulers equally busy.
    const int warp = thread / 32;
    const int line = warp / fine * 32 + thread % 32;
    if (line < count) {
#pragma unroll
      for (int first = 0; first < Groups; first += fine) body(line, first + warp % fine);
    }
    __syncthreads();
  }

  __device__ __forceinline__ Value& at(int line, int place) const {
    return wave[line * LineStride + place * Stride];
  }

  __device__ __forceinline__ void coarse_inverse() const {
    each<fine>([&](int line, int group) {
      std::array<Value, coarse> values;
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        values[i] = group + fine * i < live ? at(line, group + fine * i) : Value{};
      transform<inverse_sign, float>(values);
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        at(line, group + fine * i) = i == 0 ? values[i] : values[i] * twiddles[group * i];
    });
  }

  __device__ __forceinline__ void coarse_forward() const {
    each<fine>([&](int line, int group) {
      std::array<Value, coarse> values;
#pragma unroll
      for (int i = 0; i < coarse; ++i) {
        values[i] = at(line, group + fine * i);
        if (i > 0) values[i] = values[i] * conj(twiddles[group * i]);
      }
      transform<forward_sign, float>(values);
#pragma unroll
      for (int i = 0; i < coarse; ++i)
        if (group + fine * i < live) at(line, group + fine * i) = values[i];
    });
  }

  /// Calls `change(values, line, group)` on each run of neighbours.
  template <class Change>
  __device__ __forceinline__ void fine_step(Change change) const {
    each<coarse>([&](int line, int group) {
      std::array<Value, fine> values;
#pragma unroll
      for (int i = 0; i < fine; ++i) values[i] = at(line, fine * group + i);
      change(values, line, group);
#pragma unroll
      for (int i = 0; i < fine; ++i) at(line, fine * group + i) = values[i];
    });
  }
};

/// From spectrum to spectrum, by way of the light's frame. Returns this thread's residual.
template <int Side>
__device__ __forceinline__ float project(const Tile<float>& tile, int index, Value* wave,
                                         const Value* twiddles) {
  constexpr int fine = Side / coarse;
  const Size pupil = tile.shape.pupil;
  const Lines<Side, pitch_for(Side), 1> rows{wave, twiddles, pupil.height, pupil.width};
  const Lines<Side, 1, pitch_for(Side)> columns{wave, twiddles, Side, pupil.height};
  const Light light = tile.lights[index];
  const std::uint16_t* frame = tile.frame_of(light);
  constexpr int cache_line = 64;  // Pixels.
  if (threadIdx.x < Side * Side / cache_line)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(frame + threadIdx.x * cache_line));

  float residual = 0;
  rows.coarse_inverse();
  rows.fine_step([](auto& values, int, int) { transform<inverse_sign, float>(values); });
  columns.coarse_inverse();
  columns.fine_step([&](auto& values, int line, int group) {
    const int x = line / fine + coarse * (line % fine);
    const std::uint16_t* levels = frame + group * Side + x;
    transform<inverse_sign, float>(values);
#pragma unroll
    for (int i = 0; i < fine; ++i)
      residual +=
          impose<float>(values[i].re, values[i].im, __ldg(levels + i * coarse * Side), light,
                        holds(tile.measured, x, group + i * coarse), 1.0F / (Side * Side));
    transform<forward_sign, float>(values);
  });
  columns.coarse_forward();
  rows.fine_step([](auto& values, int, int) { transform<forward_sign, float>(values); });
  rows.coarse_forward();
  return residual;
}

template <int Side>
__global__ __launch_bounds__(threads_for(Side),
                             1024 / threads_for(Side)) void fused_kernel(TileBatch<float> tiles) {
  using Team = Block<threads_for(Side)>;
  extern __shared__ Value wave[];
  __shared__ Value twiddles[Side];
  if (threadIdx.x < Side)
    sincospif(2.0F * threadIdx.x / Side, &twiddles[threadIdx.x].im, &twiddles[threadIdx.x].re);

  const Tile<float> tile = tiles[blockIdx.x];
  Progress<float> progress = tile.begin<Team>();
  for (int pass = 0; pass < tile.shape.passes; ++pass) {
    tile.begin_pass<Team>(progress);
    for (int light = 0; light < tile.light_count; ++light) {
      tile.spread<Team>(light, wave, pitch_for(Side), progress);
      const float residual = Team::total(project<Side>(tile, light, wave, twiddles));
      tile.note_residual<Team>(light, residual, progress);
      tile.correct<Team>(light, wave, pitch_for(Side), progress);
    }
  }
}

struct Fused {
  void (*kernel)(TileBatch<float>);
  int side;

  int shared_bytes() const { return side * pitch_for(side) * sizeof(Value); }
};

std::optional<Fused> fused_for(Size tile) {
  for (const Fused fused :
       {Fused{fused_kernel<32>, 32}, Fused{fused_kernel<64>, 64}, Fused{fused_kernel<128>, 128}})
    if (tile == Size{fused.side, fused.side}) return fused;
  return std::nullopt;
}

}  // namespace

bool prepare_fused(Size tile, int most_shared_bytes) {
  const std::optional<Fused> fused = fused_for(tile);
  if (!fused) return false;
  cudaFuncAttributes facts{};
  gpu::check(cudaFuncGetAttributes(&facts, fused->kernel), "load a kernel");
  if (fused->shared_bytes() + static_cast<int>(facts.sharedSizeBytes) > most_shared_bytes)
    return false;
  gpu::check(cudaFuncSetAttribute(fused->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  fused->shared_bytes()),
             "reserve shared memory");
  return true;
}

void solve_fused(const TileBatch<float>& tiles, cudaStream_t stream) {
  const Fused fused = fused_for(tiles.first.shape.tile).value();
  fused.kernel<<<tiles.count, threads_for(fused.side), fused.shared_bytes(), stream>>>(tiles);
  gpu::check(cudaGetLastError(), "start a kernel");
}

}  // namespace camtrig::fpm
