#include <bit>
#include <cub/block/block_scan.cuh>

#include "processing/image/equalised.hpp"
#include "processing/image/gpu/grid.cuh"

namespace camtrig::image::kernels {
namespace {

using Key = unsigned long long;

constexpr int table_threads = 1024;

/// A table for each frame. A block's threads each work through a run of its levels, so these lie
/// `table_threads` apart, and the threads read side by side.
struct Tables {
  int* entries;
  int shift;  ///< A run has 2^shift levels.

  __device__ int& at(int frame, int level) const {
    const int in_run = level & ((1 << shift) - 1);
    return entries[((frame << shift) + in_run) * table_threads + (level >> shift)];
  }
};

struct Above {
  int level;

  __device__ void operator()(const auto& s) const {
    s.map([&](int value, int) { return value > level ? s.full_scale : 0; });
  }
};

struct Corrected {
  const float* levels;
  bool is_gain;

  __device__ void operator()(const auto& s) const {
    s.map([&](int value, int place) {
      const float level = __ldg(levels + place);
      return s.rounded(is_gain ? value * level : value - level);
    });
  }
};

struct Count {
  Tables tables;

  __device__ void operator()(const Strip<std::uint8_t>& s) const {
    static_assert(block_threads == 256);
    __shared__ int counts[256];
    const int level = threadIdx.y * block_columns + threadIdx.x;
    counts[level] = 0;
    __syncthreads();
    s.each([&](int, int place) { atomicAdd(&counts[__ldg(s.from + place)], 1); });
    __syncthreads();
    if (counts[level] > 0) atomicAdd(&tables.at(blockIdx.z, level), counts[level]);
  }

  /// A warp's equal levels count as one, or a flat frame would queue at one address.
  __device__ void operator()(const Strip<std::uint16_t>& s) const {
    s.each([&](int, int place) {
      const int level = __ldg(s.from + place);
      const unsigned equals = __match_any_sync(__activemask(), level);
      if (__ffs(equals) - 1 == threadIdx.x % 32)
        atomicAdd(&tables.at(blockIdx.z, level), __popc(equals));
    });
  }
};

struct LookUp {
  Tables tables;

  __device__ void operator()(const auto& s) const {
    s.map([&](int level, int) { return __ldg(&tables.at(blockIdx.z, level)); });
  }
};

/// One thread's share of a frame's histogram, which a block turns into a table of new levels.
struct Share {
  Tables tables;
  int first, end;

  __device__ explicit Share(const Tables& all)
      : tables(all), first(threadIdx.x << all.shift), end((threadIdx.x + 1) << all.shift) {}

  __device__ int& operator[](int level) const { return tables.at(blockIdx.x, level); }

  /// The sum of `weight(level)` over the pixels below this share, and over all.
  __device__ longlong2 sums(auto weight) const {
    using Scan = cub::BlockScan<long long, table_threads>;
    __shared__ Scan::TempStorage storage;
    long long own = 0;
    for (int level = first; level < end; ++level) own += weight(level) * 1LL * (*this)[level];
    longlong2 result;
    __syncthreads();
    Scan(storage).ExclusiveSum(own, result.x, result.y);
    return result;
  }
};

/// The least of all threads' keys, for each of them.
__device__ Key least_in_block(Key key) {
  __shared__ Key least;
  __syncthreads();
  least = ~Key{};
  __syncthreads();
  for (int lanes = 16; lanes > 0; lanes /= 2) key = min(key, __shfl_xor_sync(~0U, key, lanes));
  if (threadIdx.x % 32 == 0) atomicMin(&least, key);
  __syncthreads();
  return least;
}

/// The threshold is the first level that leaves the most variance between the two classes.
__global__ void __launch_bounds__(table_threads) make_otsu_table(Tables tables, int full_scale) {
  const Share share(tables);
  auto [dark, pixels] = share.sums([](int) { return 1; });
  auto [dark_sum, sum] = share.sums([](int level) { return level; });
  double best = 0;
  int best_level = 0;
  for (int level = share.first; level < share.end; ++level) {
    const long long count = share[level];
    dark += count;
    dark_sum += level * count;
    if (count == 0 || dark == pixels) continue;
    const double gap = double(sum - dark_sum) / (pixels - dark) - double(dark_sum) / dark;
    const double variance = gap * gap * (dark * (pixels - dark));
    if (variance > best) best = variance, best_level = level;
  }
  const Key rank = ~Key(__double_as_longlong(best));
  const int threshold = least_in_block(rank == least_in_block(rank) ? best_level : ~Key{});
  for (int level = share.first; level < share.end; ++level)
    share[level] = level > threshold ? full_scale : 0;
}

__global__ void __launch_bounds__(table_threads) make_even_table(Tables tables, int full_scale) {
  const Share share(tables);
  auto [up_to, pixels] = share.sums([](int) { return 1; });
  Key darkest = ~Key{};
  for (int level = share.end - 1; level >= share.first; --level)
    if (share[level] > 0) darkest = Key(level) << 32 | share[level];
  const int darkest_count = static_cast<int>(least_in_block(darkest));
  for (int level = share.first; level < share.end; ++level)
    share[level] = equalised(level, up_to += share[level], darkest_count, pixels, full_scale);
}

void by_histogram(const Pass& pass, int* entries, void (*make_table)(Tables, int)) {
  const int size = table_size(pass.full_scale);
  const Tables tables{entries, std::countr_zero(0U + size / table_threads)};
  const std::size_t bytes = sizeof(int) * pass.frames * size;
  gpu::check(cudaMemsetAsync(entries, 0, bytes, pass.stream), "clear memory");
  launch(pass, Count{tables});
  make_table<<<pass.frames, table_threads, 0, pass.stream>>>(tables, pass.full_scale);
  launch(pass, LookUp{tables});
}

struct FindExtremes {
  Key* keys;

  __device__ void operator()(const auto& s) const {
    Key own[2] = {~Key{}, ~Key{}};
    s.each([&](int, int place) {
      const Key level = __ldg(s.from + place);
      own[0] = min(own[0], level << 32 | place);
      own[1] = min(own[1], (65535 - level) << 32 | place);
    });
    for (int i = 0; i < 2; ++i) {
      const Key least = least_in_block(own[i]);
      if (threadIdx.x + threadIdx.y == 0) atomicMin(&keys[2 * blockIdx.z + i], least);
    }
  }
};

}  // namespace

void threshold(const Pass& pass, int level) { launch(pass, Above{level}); }

void correct(const Pass& pass, const float* levels, bool is_gain) {
  launch(pass, Corrected{levels, is_gain});
}

void otsu(const Pass& pass, int* tables) { by_histogram(pass, tables, make_otsu_table); }
void equalise(const Pass& pass, int* tables) { by_histogram(pass, tables, make_even_table); }

void find_extremes(const Pass& pass, Key* keys) {
  gpu::check(cudaMemsetAsync(keys, 0xff, 2 * pass.frames * sizeof(Key), pass.stream),
             "clear memory");
  launch(pass, FindExtremes{keys});
}

}  // namespace camtrig::image::kernels
