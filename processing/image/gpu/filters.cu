#include <type_traits>

#include "processing/image/gpu/grid.cuh"

namespace camtrig::image::kernels {
namespace {

/// Folds a square window along its rows, into shared memory, and then down its columns. `Size` is
/// 0 unless it is known when compiling, which small windows gain much from.
template <int Size, class Fold>
struct Separable {
  Fold fold;
  int any_size;

  template <class Sample>
  __device__ void operator()(const Strip<Sample>& s) const {
    extern __shared__ std::uint32_t rows[][block_columns];
    const int size = Size ? Size : any_size;
    const int first_row = blockIdx.y * block_rows - size / 2;
    const int left = s.x - size / 2;
    const bool is_clear = left >= 0 && left + size <= s.width;
#pragma unroll(Size ? 10 : 1)
    for (int strip = 0; strip < block_rows + size - 1; strip += block_strips) {
      const int i = strip + threadIdx.y;
      if (i >= block_rows + size - 1 || s.x >= s.width) continue;
      const Sample* row = s.from + inside<Fold::border>(first_row + i, s.height) * s.width;
      std::uint32_t folded = fold.start();
      if (is_clear)
        for (int j = 0; j < size; ++j) folded = fold.add(folded, __ldg(row + left + j), j);
      else
        for (int j = 0; j < size; ++j)
          folded = fold.add(folded, __ldg(row + inside<Fold::border>(left + j, s.width)), j);
      rows[i][threadIdx.x] = folded;
    }
    __syncthreads();
    s.each([&](int i, int place) {
      typename Fold::template Total<Sample> folded = fold.start();
      for (int j = 0; j < size; ++j)
        folded = fold.add(folded, rows[threadIdx.y * strip_rows + i + j][threadIdx.x], j);
      s.to[place] = fold.finish(s, folded, size * size, place);
    });
  }
};

template <class Fold>
void fold_windows(const Pass& pass, int size, const Fold& fold) {
  const std::size_t shared_bytes = (block_rows + size - 1) * block_columns * sizeof(std::uint32_t);
  if (size == 3) return launch(pass, Separable<3, Fold>{fold}, shared_bytes);
  if (size == 5) return launch(pass, Separable<5, Fold>{fold}, shared_bytes);
  launch(pass, Separable<0, Fold>{fold, size}, shared_bytes);
}

template <Border B>
struct Sum {
  static constexpr Border border = B;
  template <class Sample>
  using Total = std::uint32_t;

  __device__ std::uint32_t start() const { return 0; }
  __device__ std::uint32_t add(std::uint32_t sum, std::uint32_t level, int) const {
    return sum + level;
  }
  __device__ int finish(const auto&, std::uint32_t sum, std::uint32_t area, int) const {
    return (sum + area / 2) / area;
  }
};

struct AboveMean : Sum<Border::repeat> {
  int offset;

  __device__ int finish(const auto& s, std::uint32_t sum, int area, int place) const {
    return s.from[place] > Sum::finish(s, sum, area, place) - offset ? s.full_scale : 0;
  }
};

/// Each way multiplies by as many bits as a sample has.
struct Bell : Sum<Border::mirror> {
  template <class Sample>
  using Total = std::conditional_t<sizeof(Sample) == 1, std::uint32_t, std::uint64_t>;

  const std::uint32_t* taps;

  template <class T>
  __device__ T add(T sum, std::uint32_t level, int i) const {
    return sum + T{level} * __ldg(taps + i);
  }
  template <class T>
  __device__ int finish(const auto&, T sum, int, int) const {
    constexpr int bits = 4 * sizeof(T);
    return (sum + (T{1} << (bits - 1))) >> bits;
  }
};

template <bool Largest>
struct Extreme : Sum<Border::repeat> {
  __device__ std::uint32_t start() const { return Largest ? 0 : ~0U; }
  __device__ std::uint32_t add(std::uint32_t best, std::uint32_t level, int) const {
    return Largest ? max(best, level) : min(best, level);
  }
  __device__ int finish(const auto&, std::uint32_t best, int, int) const { return best; }
};

template <bool IsThreeByThree>
struct WeightedSum {
  int width, height;
  const float* weights;
  float offset;
  bool absolute;

  __device__ void operator()(const auto& s) const {
    const auto put = [&](int place, int rows, int columns, auto at) {
      float sum = offset;
      for (int i = 0; i < rows; ++i)
        for (int j = 0; j < columns; ++j)
          sum = fmaf(__ldg(weights + i * columns + j), at(i, j), sum);
      s.to[place] = s.rounded(absolute ? fabsf(sum) : sum);
    };
    if constexpr (IsThreeByThree) {
      s.template each_window<3, Border::mirror>(
          [&](auto w, int place) { put(place, 3, 3, [&](int i, int j) { return w[i][j]; }); });
    } else {
      s.each([&](int row, int place) {
        put(place, height, width, [&](int i, int j) {
          return s.template at<Border::mirror>(s.x + j - width / 2, s.top + row + i - height / 2);
        });
      });
    }
  }
};

struct GradientLength {
  __device__ void operator()(const auto& s) const {
    s.template each_window<3, Border::mirror>([&](auto w, int place) {
      const int2 slope = sobel(w);
      const float across = slope.x;
      const float down = slope.y;
      s.to[place] = s.rounded(sqrtf(fmaf(across, across, down * down)));
    });
  }
};

}  // namespace

void gaussian(const Pass& pass, int size, const std::uint32_t* taps) {
  fold_windows(pass, size, Bell{{}, taps});
}

void box(const Pass& pass, const Box& box) { fold_windows(pass, box.size, Sum<Border::mirror>{}); }

void adaptive(const Pass& pass, const Adaptive& adaptive) {
  fold_windows(pass, adaptive.size, AboveMean{{}, adaptive.offset});
}

void morph(const Pass& pass, const Morph& morph) {
  if (morph.dilates) return fold_windows(pass, morph.size, Extreme<true>{});
  fold_windows(pass, morph.size, Extreme<false>{});
}

void weighted(const Pass& pass, const Weighted& sum, const float* weights) {
  if (sum.width == 3 && sum.height == 3)
    return launch(pass, WeightedSum<true>{3, 3, weights, sum.offset, sum.absolute});
  launch(pass, WeightedSum<false>{sum.width, sum.height, weights, sum.offset, sum.absolute});
}

void gradient(const Pass& pass) { launch(pass, GradientLength{}); }

}  // namespace camtrig::image::kernels
