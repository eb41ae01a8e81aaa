#pragma once

#include "gpu/runtime/device.hpp"
#include "processing/image/gpu/kernels.hpp"

// Every kernel has the same grid: a thread takes eight pixels down a column of one frame.

namespace camtrig::image::kernels {

constexpr int block_columns = 64;
constexpr int block_strips = 4;
constexpr int strip_rows = 8;
constexpr int block_rows = block_strips * strip_rows;
constexpr int block_threads = block_columns * block_strips;

enum class Border { mirror, repeat };

template <Border B>
__device__ __forceinline__ int inside(int i, int size) {
  if (B == Border::repeat) return min(max(i, 0), size - 1);
  const int period = max(2 * size - 2, 1);
  i = abs(i);
  return i < size ? i : min(i % period, period - i % period);
}

/// A pass, as one thread sees it.
template <class Sample>
struct Strip {
  const Sample* __restrict__ from;
  Sample* __restrict__ to;
  int width, height, full_scale;
  int x, top;
  int start;  ///< Of the frame, in pixels from the pass's.

  __device__ explicit Strip(const Pass& pass)
      : width(pass.width),
        height(pass.height),
        full_scale(pass.full_scale),
        x(blockIdx.x * block_columns + threadIdx.x),
        top(blockIdx.y * block_rows + threadIdx.y * strip_rows),
        start(blockIdx.z * width * height) {
    from = reinterpret_cast<const Sample*>(pass.from) + start;
    to = reinterpret_cast<Sample*>(pass.to) + start;
  }

  template <Border B>
  __device__ int at(int column, int row) const {
    return __ldg(from + inside<B>(row, height) * width + inside<B>(column, width));
  }

  __device__ int rounded(float level) const {
    return min(max(__float2int_rn(level), 0), full_scale);
  }

  /// Calls `visit(i, place)` for the strip's pixels that lie in the frame.
  template <class Visit>
  __device__ void each(Visit visit) const {
    if (x >= width) return;
#pragma unroll
    for (int i = 0; i < strip_rows; ++i)
      if (top + i < height) visit(i, (top + i) * width + x);
  }

  /// Sets each pixel to `value(level, place)`. All are loaded before one is waited for.
  template <class Value>
  __device__ void map(Value value) const {
    int levels[strip_rows];
    each([&](int i, int place) { levels[i] = __ldg(from + place); });
    each([&](int i, int place) { to[place] = value(levels[i], place); });
  }

  /// Calls `visit(window, place)` with the pixels about each, as `window[row][column]`.
  template <int Size, Border B, class Visit>
  __device__ void each_window(Visit visit) const {
    if (x >= width || top >= height) return;
    int columns[Size];
    int levels[strip_rows + Size - 1][Size];
#pragma unroll
    for (int j = 0; j < Size; ++j) columns[j] = inside<B>(x + j - Size / 2, width);
#pragma unroll
    for (int i = 0; i < strip_rows + Size - 1; ++i) {
      const Sample* row = from + inside<B>(top + i - Size / 2, height) * width;
#pragma unroll
      for (int j = 0; j < Size; ++j) levels[i][j] = __ldg(row + columns[j]);
    }
    each([&](int i, int place) { visit(levels + i, place); });
  }
};

template <class Sample, class Body>
__global__ void __launch_bounds__(block_threads) over_strips(const Pass pass, const Body body) {
  body(Strip<Sample>(pass));
}

/// Runs `body(strip)` in every thread, also in those beyond the frame.
template <class Body>
void launch(const Pass& pass, const Body& body, std::size_t shared_bytes = 0) {
  const dim3 grid((pass.width + block_columns - 1) / block_columns,
                  (pass.height + block_rows - 1) / block_rows, pass.frames);
  const auto kernel =
      pass.full_scale > 255 ? over_strips<std::uint16_t, Body> : over_strips<std::uint8_t, Body>;
  kernel<<<grid, dim3(block_columns, block_strips), shared_bytes, pass.stream>>>(pass, body);
  gpu::check(cudaGetLastError(), "start an image operation");
}

/// Sobel's differences, across and down, in a window of 3.
template <class Window>
__device__ int2 sobel(Window w) {
  return {w[0][2] + 2 * w[1][2] + w[2][2] - w[0][0] - 2 * w[1][0] - w[2][0],
          w[2][0] + 2 * w[2][1] + w[2][2] - w[0][0] - 2 * w[0][1] - w[0][2]};
}

}  // namespace camtrig::image::kernels
