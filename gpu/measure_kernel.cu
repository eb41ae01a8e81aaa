#include "gpu/gate.cuh"
#include "gpu/kernels.hpp"
#include "gpu/tile.cuh"

namespace camtrig::gpu {
namespace {

/// A block's window of a frame's counters, in shared memory, with the copies of each side by side.
class BlockCounters {
 public:
  __device__ BlockCounters(const Plan& plan, const MeasureShape& shape)
      : first_(blockIdx.z * shape.window),
        count_(min(shape.window, plan.counters - first_)),
        copies_(shape.copies) {
    for (int i = threadIdx.x; i < count_ * copies_; i += blockDim.x) shared()[i] = 0;
    __syncthreads();
  }

  /// Unless the counter is in another window.
  __device__ void add(int counter, std::uint32_t amount) const {
    if (amount != 0 && static_cast<unsigned>(counter - first_) < count_)
      atomicAdd(mine(counter), amount);
  }

  /// This lane's copy of a counter; those of the following counters lie `stride()` apart.
  __device__ std::uint32_t* mine(int counter) const {
    return shared() + (counter - first_) * copies_ + (threadIdx.x & (copies_ - 1));
  }
  __device__ int stride() const { return copies_; }

  __device__ void add_to(std::uint32_t* sums) const {
    __syncthreads();
    for (int i = threadIdx.x; i < count_; i += blockDim.x) {
      std::uint32_t total = 0;
      // Each thread starts at another copy, and so in another bank.
      for (int copy = 0; copy < copies_; ++copy)
        total += shared()[i * copies_ + ((copy + i) & (copies_ - 1))];
      if (total != 0) atomicAdd(sums + first_ + i, total);
    }
  }

 private:
  static __device__ std::uint32_t* shared() {
    extern __shared__ std::uint32_t memory[];
    return memory;
  }

  int first_;
  int count_;
  int copies_;
};

template <Packing P>
__device__ void count_bins(Tile<P>& tile, Coverage coverage, const Measure& measure, int bits,
                           const BlockCounters& counters) {
  const std::uint32_t bins = measure.bins;
  std::uint32_t* const first = counters.mine(measure.offset);
  const int stride = counters.stride();
  if (P == Packing::byte && gridDim.z == 1 && bins == 256) {
    tile.for_each_level(coverage,
                        [&](std::uint32_t level) { atomicAdd(first + level * stride, 1); });
  } else if (gridDim.z == 1) {
    tile.for_each_level(coverage, [&](std::uint32_t level) {
      atomicAdd(first + bin_of(level, bins, bits) * stride, 1);
    });
  } else {
    tile.for_each_level(coverage, [&](std::uint32_t level) {
      counters.add(measure.offset + bin_of(level, bins, bits), 1);
    });
  }
}

template <Packing P>
__device__ void sum_cells(Tile<P>& tile, Coverage coverage, const Measure& measure, int x, int y,
                          std::uint32_t full_scale, const BlockCounters& counters) {
  const CellGrid grid = measure.grid();
  const Region cells = grid.cells_under(
      intersection(grid.region, {x * tile_side, y * tile_side, tile_side, tile_side}));
  for (int row = cells.y; row < cells.bottom(); ++row) {
    for (int column = cells.x; column < cells.right(); ++column) {
      std::uint32_t sum = 0;
      std::uint32_t high = 0;
      std::uint32_t saturated = 0;
      tile.for_each_level(coverage & coverage_of(grid.cell(column, row), x, y),
                          [&](std::uint32_t level) {
                            sum += level;
                            if (P != Packing::byte) high += level >> 8;
                            saturated += level == full_scale;
                          });
      const int first = measure.offset + grid.first_sum(column, row);
      counters.add(first + CellGrid::low_bytes, sum - (high << 8));
      counters.add(first + CellGrid::high_bytes, high);
      counters.add(first + CellGrid::saturated_pixels, saturated);
    }
  }
}

template <Packing P>
__device__ std::uint32_t fold_tile(Tile<P>& tile, Coverage coverage, const Measure& measure) {
  if (measure.kind != MeasureKind::tile_counts) {
    const auto [sum, brightest] = tile.sum_and_brightest(coverage);
    return measure.kind == MeasureKind::tile_sums ? sum - brightest : brightest;
  }
  const std::uint32_t low = measure.low;
  const std::uint32_t span = measure.high - low;
  std::uint32_t count = 0;
  tile.for_each_level(coverage, [&](std::uint32_t level) { count += level - low <= span; });
  return count;
}

__device__ Slot slot_for_block(const Frames& frames) {
  if (frames.gate.ticket == 0) return frames.slot(blockIdx.y);
  __shared__ Slot called;
  if (threadIdx.x == 0) called = wait_at(frames.gate);
  __syncthreads();
  return called;
}

/// In reading order, but a `ragged` last column comes after the rest: its tiles take a slower path,
/// which would hold up a warp in every row.
__device__ int2 nth_tile(const Region& area, int index, bool ragged) {
  const int width = area.width - ragged;
  const int past_the_rest = index - width * area.height;
  if (past_the_rest >= 0) return {area.right() - 1, area.y + past_the_rest};
  return {area.x + index % width, area.y + index / width};
}

/// A thread loads one tile at a time and takes every measure from it. The grid is parts of a frame
/// by frames by windows of counters.
template <Packing P>
__global__ void __launch_bounds__(max_measure_threads, 2)
    measure_frames(const __grid_constant__ Plan plan, MeasureShape shape, Frames frames,
                   std::uint32_t* all_sums) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  const BlockCounters counters(plan, shape);
  const Slot slot = slot_for_block(frames);
  if (slot == no_slot) return;
  const std::byte* frame = frames.base + slot * frames.slot_bytes;
  std::uint32_t* sums = all_sums + std::size_t{blockIdx.y} * plan.size;

  const Region area = tiles_under(plan.bounds);
  const bool ragged = plan.bounds.right() % tile_side != 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < area.width * area.height;
       i += gridDim.x * blockDim.x) {
    const auto [x, y] = nth_tile(area, i, ragged);
    Tile<P> tile(plan.layout, frame, x, y);
    for (int m = 0; m < plan.measure_count; ++m) {
      const Measure& measure = plan.table[m];
      Coverage coverage = coverage_of(measure.region, x, y);
      if (coverage == 0) continue;
      if (measure.mask != nullptr) coverage = measure.mask[measure.tile_index(x, y)];
      if (measure.kind == MeasureKind::histogram) {
        count_bins(tile, coverage, measure, P == Packing::byte ? 8 : plan.layout.bits, counters);
      } else if (measure.kind == MeasureKind::cell_sums) {
        sum_cells(tile, coverage, measure, x, y, plan.layout.full_scale(), counters);
      } else if (blockIdx.z == 0) {
        sums[measure.offset + measure.tile_index(x, y)] = fold_tile(tile, coverage, measure);
      }
    }
  }
  counters.add_to(sums);
}

auto kernel_for(Packing packing) {
  return with_packing(packing, [](auto known) { return &measure_frames<known.value>; });
}

}  // namespace

void prepare_measure(Packing packing, const Device& device) {
  check(cudaFuncSetAttribute(kernel_for(packing), cudaFuncAttributeMaxDynamicSharedMemorySize,
                             max_counter_bytes(device)),
        "load its kernels");
}

void launch_measure(const Plan& plan, const MeasureShape& shape, const Frames& frames,
                    std::uint32_t* sums, cudaStream_t stream) {
  const cudaLaunchConfig_t launch{
      .gridDim = dim3(shape.blocks_per_frame, frames.count, shape.windows),
      .blockDim = dim3(shape.threads),
      .dynamicSmemBytes = shape.window * shape.copies * sizeof(std::uint32_t),
      .stream = stream};
  check(cudaLaunchKernelEx(&launch, kernel_for(plan.layout.packing), plan, shape, frames, sums),
        "measure frames");
}

void clear_counters(const Plan& plan, int frames, std::uint32_t* sums, cudaStream_t stream) {
  if (plan.counters == 0) return;
  check(cudaMemset2DAsync(sums, plan.size * sizeof(*sums), 0, plan.counters * sizeof(*sums), frames,
                          stream),
        "clear counters");
}

}  // namespace camtrig::gpu
