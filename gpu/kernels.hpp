#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/arena.hpp"
#include "gpu/gate.hpp"
#include "gpu/mailbox.hpp"
#include "gpu/measure_shape.hpp"
#include "trigger/epoch_marks.hpp"

namespace camtrig::gpu {

/// Frames that a kernel can reach, on the card or in pinned memory.
struct Frames {
  const std::byte* base = nullptr;
  std::size_t slot_bytes = 0;
  const Slot* slots = nullptr;  ///< If null, the frames follow one another from `base`.
  int count = 0;
  Gate gate;  ///< If it has a ticket, there is one frame, whose slot is not known yet.

  constexpr Slot slot(int frame) const { return slots == nullptr ? frame : slots[frame]; }
};

/// Call before launching. They load the kernels, which would otherwise hold up the first frame.
void prepare_measure(Packing packing, const Device& device);
/// Returns whether `launch_score` can be `early`.
bool prepare_scoring();

/// Gives `plan.size` sums a frame. Their counters must be zero.
void launch_measure(const Plan& plan, const MeasureShape& shape, const Frames& frames,
                    std::uint32_t* sums, cudaStream_t stream);

void clear_counters(const Plan& plan, int frames, std::uint32_t* sums, cudaStream_t stream);

/// A batch's sums and findings on the card, and the rules that they belong to.
struct Scoring {
  const Scorer* scorers = nullptr;
  int rules = 0;

  const std::uint32_t* sums = nullptr;
  std::size_t sums_stride = 0;
  Finding* findings = nullptr;
  FindingWords* mailboxes = nullptr;
  std::uint32_t* reports = nullptr;  ///< In host memory.
  std::size_t report_size = 0;
  FrameLayout layout;
  Finding* piece_findings = nullptr;
  std::uint32_t* pieces_done = nullptr;  ///< For each finding; zero between launches.
};

/// Scores each frame in `pieces`, and writes its findings on the card and to the host. With `early`
/// the kernel starts while the stream's last one still runs, which hides its launch.
void launch_score(const Scoring& scoring, const Frames& frames, int pieces, bool early,
                  cudaStream_t stream);

/// Learning is a chain of steps that the next epoch waits for, so it is spread thinly.
constexpr int learning_pieces(int cells) { return std::min((cells + 7) / 8, 4096); }

void launch_learn(const Scoring& scoring, const LearningPass& pass, int frames, int pieces,
                  cudaStream_t stream);

}  // namespace camtrig::gpu
