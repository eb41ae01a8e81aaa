#if defined(CAMTRIG_QUARTER_COUNTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_QUARTER_COUNTER_INL
#undef CAMTRIG_QUARTER_COUNTER_INL
#else
#define CAMTRIG_QUARTER_COUNTER_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "trigger/cpu/bin_queue-inl.hpp"
#include "trigger/cpu/plane_counter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3_DL

/// Counts up to 256 bins. A PlaneCounter's work grows with its bins, so the numbers are first dealt
/// out to four of them by their top two bits.
class QuarterCounter {
 public:
  using Bin = std::uint8_t;
  static constexpr int granule = 4 * lanes<Bin>;
  /// Small, so that fetching pixels and dealing them out overlap.
  static constexpr int batch = 4 * granule;

  explicit QuarterCounter(std::uint32_t bins)
      : quarters_{queue_for(0, bins), queue_for(1, bins), queue_for(2, bins), queue_for(3, bins)} {}

  void count(std::span<const Bin> numbers, std::uint32_t* sums) {
    while (!numbers.empty()) {
      const std::size_t burst = std::min<std::size_t>(numbers.size(), max_burst);
      deal(numbers.first(burst), sums);
      numbers = numbers.subspan(burst);
    }
  }

  void finish(std::uint32_t* sums) {
    for (int i = 0; i < 4; ++i) quarters_[i].finish(sums + i * quarter_bins);
  }

 private:
  static constexpr auto d = tag<Bin>;
  static constexpr int quarter_bins = PlaneCounter::max_bins;

  static BinQueue<PlaneCounter> queue_for(int quarter, std::uint32_t bins) {
    const int remaining = static_cast<int>(bins) - quarter * quarter_bins;
    return BinQueue<PlaneCounter>(std::clamp(remaining, 0, quarter_bins));
  }

  /// Packs the numbers that belong to `quarter` together at `to`, and says how many they are.
  static HWY_INLINE std::size_t store_quarter(Vec<Bin> numbers, int quarter, Bin* to) {
    const auto mine =
        (numbers & hn::Set(d, 3 * quarter_bins)) == hn::Set(d, quarter * quarter_bins);
    // Highway's Compress zeroes the spare lanes, which is slower on AMD than keeping them.
    hn::StoreU(Vec<Bin>{_mm512_mask_compress_epi8(numbers.raw, mine.raw, numbers.raw)}, d, to);
    return hn::CountTrue(d, mine);
  }

  HWY_INLINE void deal(std::span<const Bin> numbers, std::uint32_t* sums) {
    std::array<Bin*, 4> ends{};
    for (int i = 0; i < 4; ++i) ends[i] = quarters_[i].end();
    for (std::size_t first = 0; first < numbers.size(); first += granule) {
      // Loads go first, or they wait behind stores whose addresses are known late.
      std::array<Vec<Bin>, granule / lanes<Bin>> vectors;
      for (std::size_t i = 0; i < vectors.size(); ++i)
        vectors[i] = hn::Load(d, &numbers[first + i * lanes<Bin>]);
      HWY_UNROLL(4)
      for (const Vec<Bin> vector : vectors) {
        for (int i = 0; i < 4; ++i) ends[i] += store_quarter(vector, i, ends[i]);
      }
    }
    for (int i = 0; i < 4; ++i)
      quarters_[i].grow(static_cast<int>(ends[i] - quarters_[i].end()), sums + i * quarter_bins);
  }

  std::array<BinQueue<PlaneCounter>, 4> quarters_;
};

#endif

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
