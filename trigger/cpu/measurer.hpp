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
  Measurer(Measurer&&) noexcept;
  Measurer& operator=(Measurer&&) noexcept;
  ~Measurer();

  /// Measures pixel rows `top` up to `bottom`, in one pass. `top` is a multiple of `tile_side`,
  /// and so is `bottom` unless it is the frame's height. Adds to the counters in `sums` and writes
  /// these rows' tile sums. May read up to 64 bytes past the frame's end.
  void measure(const std::byte* frame, int top, int bottom, std::uint32_t* sums);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace camtrig
