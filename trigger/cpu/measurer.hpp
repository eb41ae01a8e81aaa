#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "trigger/plan.hpp"

namespace camtrig {

/// Carries out a plan on the CPU, with the widest vectors that it has. Holds one thread's scratch
/// memory, and allocates nothing after construction.
class Measurer {
 public:
  explicit Measurer(const Plan& plan);

  /// Measures pixel rows `top` up to `bottom`, in one pass. `top` is a multiple of `tile_side`,
  /// and so is `bottom` unless it is the frame's height. Adds to the plan's `counters`, which may
  /// be the start of `sums`, and writes these rows' tile sums. May read up to 64 bytes past the
  /// frame's end.
  void measure(const std::byte* frame, int top, int bottom, std::uint32_t* counters,
               std::uint32_t* sums) {
    pass_->run(frame, top, bottom, counters, sums);
  }

  /// A whole frame's.
  void measure(const std::byte* frame, std::uint32_t* sums) {
    measure(frame, 0, height_, sums, sums);
  }

  /// Implemented once for each instruction set.
  class Pass {
   public:
    virtual ~Pass() = default;
    virtual void run(const std::byte* frame, int top, int bottom, std::uint32_t* counters,
                     std::uint32_t* sums) = 0;
  };

 private:
  std::unique_ptr<Pass> pass_;
  int height_;
};

}  // namespace camtrig
