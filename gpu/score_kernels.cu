#include <cub/util_ptx.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/functional>

#include "gpu/kernels.hpp"

namespace camtrig::gpu {
namespace {

/// A block of one warp, as a scoring team.
struct Warp {
  static constexpr int lanes = 32;
  static __device__ int lane() { return threadIdx.x; }
  static __device__ void sync() { __syncwarp(); }

  template <class T, class Combine>
  static __device__ T combine(const T& mine, Combine how) {
    __shared__ typename cub::WarpReduce<T>::TempStorage storage;
    return cub::ShuffleIndex<lanes>(cub::WarpReduce<T>(storage).Reduce(mine, as_cub(how)), 0, ~0U);
  }

  template <class T, class Body>
  static __device__ void with_scratch(Body body) {
    __shared__ T scratch;
    body(scratch);
  }

 private:
  // CUB reduces integers in one instruction if it recognises the operation.
  static __device__ cuda::std::plus<> as_cub(Add) { return {}; }
  static __device__ cuda::minimum<> as_cub(Least) { return {}; }
  static __device__ cuda::maximum<> as_cub(Greatest) { return {}; }
  template <class Combine>
  static __device__ Combine as_cub(Combine how) {
    return how;
  }
};

/// Leaves a piece's finding with the others. True for the last warp, which then has them merged.
__device__ bool gather(Finding& finding, Finding* all, int piece, int pieces, std::uint32_t* done) {
  std::uint32_t before = 0;
  if (Warp::lane() == 0) {
    all[piece] = finding;
    __threadfence();
    before = atomicInc(done, pieces - 1);
    __threadfence();
  }
  if (__shfl_sync(~0U, before, 0) != pieces - 1) return false;
  Warp::sync();
  finding = reduce<Warp>({0, pieces}, Finding{}, MergeFindings{}, [&](int i) { return all[i]; });
  return true;
}

/// The grid is pieces by frames by rules.
__global__ void __launch_bounds__(Warp::lanes)
    score_frames(const __grid_constant__ Scoring batch, const __grid_constant__ Frames frames) {
  const int piece = blockIdx.x;
  const int rule = blockIdx.z;
  const Scorer scorer = batch.scorers[rule];
  const int pieces = min(static_cast<int>(gridDim.x), scorer.parts());
  if (piece >= pieces) return;
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  const Slot slot =
      frames.gate.ticket == 0 ? frames.slot(blockIdx.y) : slot_of(frames.gate.relay->call);
  if (slot == no_slot) return;
  const int at = blockIdx.y * batch.rules + rule;
  const Evidence frame{batch.sums + blockIdx.y * batch.sums_stride,
                       frames.base + slot * frames.slot_bytes,
                       batch.reports + blockIdx.y * batch.report_size, batch.layout};
  Finding finding = scorer.score<Warp>(frame, piece, pieces);
  // The host takes the finding's arrival to mean that the report is there too.
  if (scorer.report_size() > 0) __threadfence_system();
  Warp::sync();
  if (pieces > 1 && !gather(finding, batch.piece_findings + at * gridDim.x, piece, pieces,
                            batch.pieces_done + at))
    return;
  if (Warp::lane() != 0) return;
  const auto words = __builtin_bit_cast(FindingWords, finding);
  volatile std::uint64_t* mailbox = batch.mailboxes[at].data();
  for (std::size_t i = 0; i < words.size(); ++i) mailbox[i] = words[i];
  batch.findings[at] = finding;
}

/// The grid is pieces by rules.
__global__ void __launch_bounds__(Warp::lanes)
    learn_from_frames(const __grid_constant__ Scoring batch,
                      const __grid_constant__ LearningPass pass, int frames) {
  const int rule = blockIdx.y;
  if (!pass.includes(rule)) return;
  const Scorer scorer = batch.scorers[rule];
  const int pieces = learning_pieces(scorer.cells());
  if (blockIdx.x >= pieces) return;
  const Lesson lesson{frames, batch.sums, batch.sums_stride, batch.findings + rule,
                      static_cast<std::size_t>(batch.rules)};
  scorer.learn<Warp>(pass.step, lesson, pass.ends[rule], blockIdx.x, pieces);
}

}  // namespace

bool prepare_scoring() {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, learn_from_frames), "load its kernels");
  check(cudaFuncGetAttributes(&compiled, score_frames), "load its kernels");
  // A new card may be running code that was built for an old one.
  return compiled.ptxVersion >= 90;
}

void launch_score(const Scoring& scoring, const Frames& frames, int pieces, bool early,
                  cudaStream_t stream) {
  cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{.gridDim = dim3(pieces, frames.count, scoring.rules),
                                  .blockDim = dim3(Warp::lanes),
                                  .stream = stream,
                                  .attrs = &overlap,
                                  .numAttrs = early ? 1U : 0U};
  check(cudaLaunchKernelEx(&launch, score_frames, scoring, frames), "score frames");
}

void launch_learn(const Scoring& scoring, const LearningPass& pass, int frames, int pieces,
                  cudaStream_t stream) {
  const cudaLaunchConfig_t launch{
      .gridDim = dim3(pass.step == Scorer::Step::summarise ? 1 : pieces, scoring.rules),
      .blockDim = dim3(Warp::lanes),
      .stream = stream};
  check(cudaLaunchKernelEx(&launch, learn_from_frames, scoring, pass, frames),
        "learn a background");
}

}  // namespace camtrig::gpu
