#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/frame_layout.hpp"
#include "processing/image/findings.hpp"
#include "processing/image/operations.hpp"

namespace camtrig::image {

struct Findings {
  std::vector<Component> components;  ///< By their first place.
  std::optional<Extremes> extremes;

  bool operator==(const Findings&) const = default;
};

struct Work {
  Chain chain;
  FrameLayout layout;  ///< Bytes or words, without padding.
  std::optional<int> threads;
};

/// Enough that a GPU spends little of its time on the first copy in and the last copy out.
constexpr std::size_t batch_bytes = 48 << 20;

/// Runs a chain over batches of frames.
class Engine {
 public:
  struct Result {
    std::vector<Findings> findings;  ///< For each frame.
    double compute_seconds = 0;
    double with_transfers_seconds = 0;
  };

  virtual ~Engine() = default;

  /// Memory for so many frames, of the kind that `process` is fastest on. The engine owns it.
  virtual std::span<std::byte> allocate(int frames) = 0;
  /// Replaces whole frames by their results.
  virtual Result process(std::span<std::byte> frames) = 0;
};

using EngineMaker = std::unique_ptr<Engine> (*)(Work);

std::unique_ptr<Engine> make_cpu_engine(Work work);
/// Only in the GPU module.
std::unique_ptr<Engine> make_gpu_engine(Work work);

}  // namespace camtrig::image
