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
  FrameLayout layout;       ///< Bytes or words, without padding.
  std::int64_t frames = 1;  ///< How many to expect: one or more.
  std::optional<int> threads;
};

/// Runs a chain over batches of frames. Threads may work on different batches side by side.
class Engine {
 public:
  struct Seconds {
    double compute = 0;
    double with_transfers = 0;
  };

  virtual ~Engine() = default;

  /// As many as keep it busy while others are read and saved.
  virtual int batches() const = 0;
  /// For the caller to fill with whole frames.
  virtual std::span<std::byte> memory(int batch) const = 0;
  /// Replaces a batch's first `frames` by their results, and returns the findings of each.
  virtual std::vector<Findings> process(int batch, int frames) = 0;
  /// Of all batches so far, while none is in work.
  virtual Seconds seconds() const = 0;
};

using EngineMaker = std::unique_ptr<Engine> (*)(const Work&);

std::unique_ptr<Engine> make_cpu_engine(const Work& work);
/// Only in the GPU module.
std::unique_ptr<Engine> make_gpu_engine(const Work& work);

}  // namespace camtrig::image
