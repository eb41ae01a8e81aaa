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

  __device__ bool holds(int counter) const {
    return static_cast<unsigned>(counter - first_) < count_;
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
      const int counter = measure.offset + bin_of(level, bins, bits);
      if (counters.holds(counter)) atomicAdd(counters.mine(counter), 1);
    });
  }
}

template <Packing P>
__device__ void count_levels(Tile<P>& tile, Coverage coverage, const Measure& measure,
                             const BlockCounters& counters) {
  if (!counters.holds(measure.offset)) return;
  const std::uint32_t low = measure.low;
  const std::uint32_t span = measure.high - low;
  std::uint32_t count = 0;
  tile.for_each_level(coverage, [&](std::uint32_t level) { count += level - low <= span; });
  atomicAdd(counters.mine(measure.offset), count);
}

__device__ Slot slot_for_block(const Frames& frames) {
  if (frames.gate.ticket == 0)
    return frames.slots == nullptr ? blockIdx.y : frames.slots[blockIdx.y];
  __shared__ Slot called;
  if (threadIdx.x == 0) called = wait_at(frames.gate);
  __syncthreads();
  return called;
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
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < area.width * area.height;
       i += gridDim.x * blockDim.x) {
    const int x = area.x + i % area.width;
    const int y = area.y + i / area.width;
    Tile<P> tile(plan.layout, frame, x, y);
    for (int m = 0; m < plan.measure_count; ++m) {
      const Measure& measure = plan.table[m];
      const Coverage coverage = coverage_of(measure.region, x, y);
      if (coverage == 0) continue;
      if (measure.kind == MeasureKind::histogram) {
        count_bins(tile, coverage, measure, P == Packing::byte ? 8 : plan.layout.bits, counters);
      } else if (measure.kind == MeasureKind::level_count) {
        count_levels(tile, coverage, measure, counters);
      } else if (blockIdx.z == 0) {
        const Region own = tiles_under(measure.region);
        sums[measure.offset + (y - own.y) * own.width + x - own.x] =
            tile.sum_without_brightest(coverage);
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
