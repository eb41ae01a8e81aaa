#if defined(CAMTRIG_PLANE_COUNTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_PLANE_COUNTER_INL
#undef CAMTRIG_PLANE_COUNTER_INL
#else
#define CAMTRIG_PLANE_COUNTER_INL
#endif

#include <array>
#include <span>

#include "trigger/cpu/bin_queue-inl.hpp"
#include "trigger/cpu/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// Counts up to 64 bins, at a speed that the picture cannot change.
///
/// Eight vectors of bin numbers are transposed into planes: one vector for each bit of the numbers.
/// A plane is thus a set of numbers, and planes intersect to give a bin's set, so that one
/// population count tallies a bin for all eight vectors.
class PlaneCounter {
 public:
  using Bin = std::uint8_t;
  static constexpr std::uint32_t max_bins = 64;
  static constexpr int granule = 8 * lanes<Bin>;
  static constexpr int batch = 12 * granule;

  explicit PlaneCounter(std::uint32_t bins) : bins_(bins) {}

  /// Ignores each number's top two bits.
  void count(std::span<const Bin> numbers, std::uint32_t* sums) const {
    std::array<Planes, max_groups> storage;
    const auto groups = std::span(storage).first(numbers.size() / granule);
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = transpose(&numbers[i * granule]);

    std::array<std::uint16_t, max_bins> counts;
    const std::size_t bins = bins_;
    for (std::size_t first = 0; first < bins; first += 16)
      count_sixteen(groups, first, &counts[first]);
    for (std::size_t bin = 0; bin < bins; ++bin) sums[bin] += counts[bin];
  }

  void finish(std::uint32_t* /*sums*/) const {}

 private:
  static constexpr auto d = tag<Bin>;
  static constexpr auto d64 = tag<std::uint64_t>;
  static constexpr int max_groups = (batch + max_burst) / granule;
  static_assert(8 * max_groups <= 0xff, "totals are kept in bytes");
  using Set = Vec<Bin>;
  using Planes = std::array<Set, 6>;

  /// One of the three rounds that transpose 8x8 bits, here a byte from each vector. `low_bits`
  /// are the bit positions that have `Step` clear.
  template <int Step>
  static HWY_INLINE void exchange(std::array<Set, 8>& rows, std::uint8_t low_bits) {
    const Set low = hn::Set(d, low_bits);
    for (int i = 0; i < 8; ++i) {
      if ((i & Step) != 0) continue;
      const Set up = hn::BitCast(d, hn::ShiftLeft<Step>(hn::BitCast(d64, rows[i + Step])));
      const Set down = hn::BitCast(d, hn::ShiftRight<Step>(hn::BitCast(d64, rows[i])));
      rows[i] = (low & rows[i]) | hn::AndNot(low, up);
      rows[i + Step] = (low & down) | hn::AndNot(low, rows[i + Step]);
    }
  }

  static HWY_INLINE Planes transpose(const Bin* numbers) {
    std::array<Set, 8> rows;
    for (int i = 0; i < 8; ++i) rows[i] = hn::Load(d, numbers + i * lanes<Bin>);
    exchange<4>(rows, 0b00001111);
    exchange<2>(rows, 0b00110011);
    exchange<1>(rows, 0b01010101);
    return {rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]};
  }

  /// Counts the bins from `first` on, as many as there are registers for.
  static HWY_INLINE void count_sixteen(std::span<const Planes> groups, std::size_t first,
                                       std::uint16_t* counts) {
    const Set flip4 = hn::Set(d, (first & 16) != 0 ? 0 : 0xff);
    const Set flip5 = hn::Set(d, (first & 32) != 0 ? 0 : 0xff);
    std::array<Set, 16> totals;
    for (Set& total : totals) total = hn::Zero(d);
    for (const Planes& planes : groups) {
      // Set i: the numbers among these 16 that have at least the bits of i.
      std::array<Set, 16> sets;
      sets[0] = (planes[4] ^ flip4) & (planes[5] ^ flip5);
      for (int bit = 0; bit < 4; ++bit) {
        for (int i = 0; i < 1 << bit; ++i) sets[i | 1 << bit] = sets[i] & planes[bit];
      }
      for (int i = 0; i < 16; ++i) totals[i] += hn::PopulationCount(sets[i]);
    }
    // Taking off those that have more bits leaves those that have exactly the bits of i.
    HWY_UNROLL(4)
    for (int bit = 0; bit < 4; ++bit) {
      HWY_UNROLL(16)
      for (int i = 0; i < 16; ++i) {
        if ((i >> bit & 1) == 0) totals[i] -= totals[i | 1 << bit];
      }
    }
    // Four bins share a 64-bit lane, and with it the work of adding the lanes up.
    for (int bin = 0; bin < 16; bin += 4) {
      auto four = hn::SumsOf8(totals[bin]);
      for (int i = 1; i < 4; ++i) four |= hn::ShiftLeftSame(hn::SumsOf8(totals[bin + i]), 16 * i);
      const std::uint64_t four_counts = hn::GetLane(hn::SumOfLanes(d64, four));
      hwy::CopyBytes<sizeof four_counts>(&four_counts, counts + bin);
    }
  }

  std::uint32_t bins_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
