#if defined(CAMTRIG_TABLE_COUNTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_TABLE_COUNTER_INL
#undef CAMTRIG_TABLE_COUNTER_INL
#else
#define CAMTRIG_TABLE_COUNTER_INL
#endif

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "trigger/cpu/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// Counts bin numbers one by one. Neighbours go to different copies of a bin's counter, since on a
/// flat picture each increment would otherwise wait for the one before. The copies are narrow and
/// side by side, because the fewer cache lines the table has, the faster a noisy picture goes.
template <class BinNumber>
class TableCounter {
 public:
  using Bin = BinNumber;
  static constexpr int granule = 16;
  static constexpr int batch = 2048;

  explicit TableCounter(std::uint32_t bins) : table_(bins) {}

  void count(std::span<const Bin> numbers, std::uint32_t* sums) {
    if (held_ + numbers.size() > max_held) finish(sums);
    held_ += numbers.size();
    Copies* table = table_.data();
    for (std::size_t first = 0; first < numbers.size(); first += granule) {
      for (int i = 0; i < granule; ++i) ++table[numbers[first + i]][i % copies];
    }
  }

  void finish(std::uint32_t* sums) {
    if (held_ == 0) return;
    for (const Copies& bin : table_) *sums++ += std::accumulate(bin.begin(), bin.end(), 0U);
    std::ranges::fill(table_, Copies{});
    held_ = 0;
  }

 private:
  static constexpr int copies = 4;
  using Copies = std::array<std::uint16_t, copies>;
  static constexpr std::size_t max_held = copies * 0xffff;

  AlignedVector<Copies> table_;
  std::size_t held_ = 0;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
