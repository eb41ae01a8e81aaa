#if defined(CAMTRIG_HISTOGRAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_HISTOGRAM_INL
#undef CAMTRIG_HISTOGRAM_INL
#else
#define CAMTRIG_HISTOGRAM_INL
#endif

#include <algorithm>
#include <bit>
#include <memory>

#include "trigger/cpu/bin_queue-inl.hpp"
#include "trigger/cpu/plane_counter-inl.hpp"
#include "trigger/cpu/quarter_counter-inl.hpp"
#include "trigger/cpu/strip-inl.hpp"
#include "trigger/cpu/table_counter-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// `bin_of` for a vector of levels.
class Binning {
 public:
  Binning(std::uint32_t bins, int bits)
      : bins_(bins),
        bits_(bits),
        shift_(std::has_single_bit(bins) ? bits - std::countr_zero(bins) : bits) {}

  template <class V>
  HWY_INLINE V operator()(V levels) const {
    return shift_ < bits_ ? hn::ShiftRightSame(levels, shift_) : scale(levels);
  }

 private:
  static constexpr auto d16 = tag<std::uint16_t>;

  /// Bytes cannot be multiplied, so the two of each word take turns.
  HWY_INLINE Vec<std::uint8_t> scale(Vec<std::uint8_t> levels) const {
    const auto pairs = hn::BitCast(d16, levels);
    const auto low_byte = hn::Set(d16, 0xff);
    const auto even = (pairs & low_byte) * hn::Set(d16, bins_);
    const auto odd = hn::ShiftRight<8>(pairs) * hn::Set(d16, bins_);
    return hn::BitCast(tag<std::uint8_t>, hn::ShiftRight<8>(even) | hn::AndNot(low_byte, odd));
  }

  HWY_INLINE Vec<std::uint16_t> scale(Vec<std::uint16_t> levels) const {
    return hn::MulHigh(hn::ShiftLeftSame(levels, 16 - bits_), hn::Set(d16, bins_));
  }

  std::uint32_t bins_;
  int bits_;
  int shift_;  ///< Less than `bits_` if a shift is all that it takes.
};

/// Turns levels into bin numbers and queues them for a `Counter`.
template <class Pixel, class Counter>
class Histogram final : public Tally<Pixel> {
 public:
  Histogram(const Measure& measure, const FrameLayout& layout)
      : binning_(measure.bins, layout.bits), queue_(measure.bins) {}

  void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) override {
    const Binning binning = binning_;  // A copy that the stores below cannot alias.
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < part.right(); x += max_burst) {
        const int burst = std::min(part.right() - x, max_burst);
        Bin* end = queue_.end();
        for (int i = 0; i < burst; i += lanes<Pixel>) store(binning(strip.load(x + i, y)), end + i);
        queue_.grow(burst, sums);
      }
    }
  }

  void finish(std::uint32_t* sums) override { queue_.finish(sums); }

 private:
  using Bin = typename Counter::Bin;

  static HWY_INLINE void store(Vec<Pixel> numbers, Bin* to) {
    constexpr hn::Rebind<Bin, hn::ScalableTag<Pixel>> d;
    if constexpr (sizeof(Bin) == sizeof(Pixel)) {
      hn::StoreU(numbers, d, to);
    } else {
      hn::StoreU(hn::TruncateTo(d, numbers), d, to);
    }
  }

  Binning binning_;
  BinQueue<Counter> queue_;
};

/// A histogram with the fastest counter that this instruction set has for its bins.
template <class Pixel>
std::unique_ptr<Tally<Pixel>> make_histogram(const Measure& measure, const FrameLayout& layout) {
  if constexpr (sizeof(Pixel) == 2) {
    if (measure.bins > 256)
      return std::make_unique<Histogram<Pixel, TableCounter<std::uint16_t>>>(measure, layout);
  }
  if constexpr (lanes<std::uint8_t> >= 32) {
    if (measure.bins <= PlaneCounter::max_bins)
      return std::make_unique<Histogram<Pixel, PlaneCounter>>(measure, layout);
  }
#if HWY_TARGET == HWY_AVX3_DL
  return std::make_unique<Histogram<Pixel, QuarterCounter>>(measure, layout);
#else
  return std::make_unique<Histogram<Pixel, TableCounter<std::uint8_t>>>(measure, layout);
#endif
}

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
