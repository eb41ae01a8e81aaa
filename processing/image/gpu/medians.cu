#include "processing/image/gpu/grid.cuh"

namespace camtrig::image::kernels {
namespace {

__device__ int least(int a, int b, int c) { return min(min(a, b), c); }
__device__ int most(int a, int b, int c) { return max(max(a, b), c); }
__device__ int middle(int a, int b, int c) { return max(min(a, b), min(max(a, b), c)); }

/// The median is the middle of the rows' largest least, middle middle and least largest.
struct MedianOf9 {
  __device__ void operator()(const auto& s) const {
    s.template each_window<3, Border::repeat>([&](auto w, int place) {
      const auto over = [&](auto of_row, auto of_rows) {
        return of_rows(of_row(w[0][0], w[0][1], w[0][2]), of_row(w[1][0], w[1][1], w[1][2]),
                       of_row(w[2][0], w[2][1], w[2][2]));
      };
      s.to[place] = middle(over(least, most), over(middle, middle), over(most, least));
    });
  }
};

/// Finds the median bit by bit, by counting the pixels below a level.
template <int Size>
struct MedianByBits {
  template <class Sample>
  __device__ void operator()(const Strip<Sample>& s) const {
    s.template each_window<Size, Border::repeat>([&](auto w, int place) {
      int median = 0;
#pragma unroll 1
      for (int bit = 1 << (8 * sizeof(Sample) - 1); bit > 0; bit /= 2) {
        int below = 0;
#pragma unroll
        for (int i = 0; i < Size * Size; ++i) below += w[i / Size][i % Size] < median + bit;
        if (below <= Size * Size / 2) median += bit;
      }
      s.to[place] = median;
    });
  }
};

constexpr int warp = 32;

/// Counts of a byte's values, which the lanes of a warp work on together.
struct alignas(16) Histogram {
  static constexpr int share = 256 / warp;

  int counts[256];

  __device__ void clear() {
    __syncwarp();
    for (int i = threadIdx.x % warp; i < 256; i += warp) counts[i] = 0;
    __syncwarp();
  }

  /// The value that has `rank` before it. Leaves in `rank` how many of those are equal to it.
  __device__ int select(int& rank) const {
    const int lane = threadIdx.x % warp;
    int own[share];
    int sum = 0;
    __syncwarp();
    for (int i = 0; i < share; ++i) sum += own[i] = counts[lane * share + i];
    __syncwarp();
    int up_to = sum;
    for (int apart = 1; apart < warp; apart *= 2)
      if (const int before = __shfl_up_sync(~0U, up_to, apart); lane >= apart) up_to += before;

    int value = lane * share;
    int left = rank - (up_to - sum);
    int rest = left;
    for (const int count : own)
      if ((left -= count) >= 0) ++value, rest = left;
    const int holder = __ffs(__ballot_sync(~0U, up_to > rank)) - 1;
    rank = __shfl_sync(~0U, rest, holder);
    return __shfl_sync(~0U, value, holder);
  }
};

/// A warp slides a window down one column of its block after another. It counts the top bytes of
/// all pixels, and the low bytes of the words whose top byte is the median's.
struct SlidingMedian {
  int size;

  template <class Sample>
  __device__ void operator()(const Strip<Sample>& s) const {
    constexpr int warps = block_threads / warp;
    __shared__ Histogram histograms[warps][2];
    const int mine = (threadIdx.y * block_columns + threadIdx.x) / warp;
    const int end = min(s.width, static_cast<int>(blockIdx.x + 1) * block_columns);
    for (int x = blockIdx.x * block_columns + mine; x < end; x += warps)
      slide(s, x, histograms[mine][0], histograms[mine][1]);
  }

  template <class Sample>
  __device__ void slide(const Strip<Sample>& s, int x, Histogram& tops, Histogram& lows) const {
    constexpr int low_bits = 8 * sizeof(Sample) - 8;
    const int radius = size / 2;
    const int first = blockIdx.y * block_rows;
    int top = -1;  // Whose low bytes are counted.
    const auto count_row = [&](int y, int change, bool with_tops) {
      for (int i = threadIdx.x % warp; i < size; i += warp) {
        const int level = s.template at<Border::repeat>(x + i - radius, y);
        if (with_tops) atomicAdd(&tops.counts[level >> low_bits], change);
        if (low_bits > 0 && level >> low_bits == top) atomicAdd(&lows.counts[level & 255], change);
      }
    };
    tops.clear();
    for (int y = first - radius; y < first + radius; ++y) count_row(y, 1, true);
    for (int y = first; y < min(first + block_rows, s.height); ++y) {
      count_row(y + radius, 1, true);
      int rank = size * size / 2;
      int median = tops.select(rank);
      if (low_bits > 0 && median != top) {
        top = median;
        lows.clear();
        for (int row = y - radius; row <= y + radius; ++row) count_row(row, 1, false);
      }
      if (low_bits > 0) median = top << low_bits | lows.select(rank);
      if (threadIdx.x % warp == 0) s.to[y * s.width + x] = median;
      count_row(y - radius, -1, true);
    }
  }
};

}  // namespace

void median(const Pass& pass, const Median& median) {
  if (median.size == 3) return launch(pass, MedianOf9{});
  if (median.size == 5) return launch(pass, MedianByBits<5>{});
  if (median.size == 7) return launch(pass, MedianByBits<7>{});
  launch(pass, SlidingMedian{median.size});
}

}  // namespace camtrig::image::kernels
