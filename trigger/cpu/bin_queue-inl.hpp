#if defined(CAMTRIG_BIN_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_BIN_QUEUE_INL
#undef CAMTRIG_BIN_QUEUE_INL
#else
#define CAMTRIG_BIN_QUEUE_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "trigger/cpu/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// The most bin numbers that may be written to a queue at a time.
constexpr int max_burst = 2048;

/// Collects bin numbers without gaps, so that they are counted in long runs whatever the region's
/// shape. A `Counter` is made from the number of bins, and has
/// - `Bin`, the type of a bin number,
/// - `batch`, how many numbers should gather before they are counted,
/// - `count(numbers, sums)`, which takes a multiple of `granule` numbers, and
/// - `finish(sums)`, which adds whatever `count` held back.
template <class Counter>
class BinQueue {
 public:
  using Bin = typename Counter::Bin;

  explicit BinQueue(std::uint32_t bins) : counter_(bins) {}

  /// Where the next numbers go. There is room for a burst and a vector more.
  Bin* end() { return &numbers_[size_]; }

  /// Takes in `count` numbers that were written at `end`.
  HWY_INLINE void grow(int count, std::uint32_t* sums) {
    size_ += count;
    if (size_ >= Counter::batch) drain(sums);
  }

  void finish(std::uint32_t* sums) {
    if (size_ > 0) {
      const int padding = static_cast<int>(hwy::RoundUpTo(size_, Counter::granule)) - size_;
      std::fill_n(end(), padding, 0);
      size_ += padding;
      drain(sums);
      sums[0] -= padding;
    }
    counter_.finish(sums);
  }

 private:
  static_assert(Counter::batch % Counter::granule == 0);

  HWY_NOINLINE void drain(std::uint32_t* sums) {
    const int counted = size_ / Counter::granule * Counter::granule;
    counter_.count(std::span(numbers_).first(counted), sums);
    size_ -= counted;
    std::copy_n(&numbers_[counted], size_, numbers_.begin());
  }

  HWY_ALIGN std::array<Bin, Counter::batch + max_burst + lanes<Bin>> numbers_{};
  int size_ = 0;
  Counter counter_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
