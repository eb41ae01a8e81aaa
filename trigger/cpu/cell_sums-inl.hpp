#if defined(CAMTRIG_CELL_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_CELL_SUMS_INL
#undef CAMTRIG_CELL_SUMS_INL
#else
#define CAMTRIG_CELL_SUMS_INL
#endif

#include "trigger/cpu/strip-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

template <class Pixel>
class CellSums final : public Tally<Pixel> {
 public:
  explicit CellSums(const Measure& measure) : grid_(measure.grid()) {}

  void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) override {
    const Region cells = grid_.cells_under(part);
    for (int row = cells.y; row < cells.bottom(); ++row)
      for (int column = cells.x; column < cells.right(); ++column)
        add_cell(strip, intersection(part, grid_.cell(column, row)),
                 sums + grid_.first_sum(column, row));
  }

 private:
  static HWY_INLINE void add_cell(const Strip<Pixel>& strip, Region part, std::uint32_t* sums) {
    constexpr auto d = tag<Pixel>;
    constexpr auto d8 = tag<std::uint8_t>;
    constexpr auto d64 = tag<std::uint64_t>;
    auto low = hn::Zero(d64);
    auto high = hn::Zero(d64);
    std::size_t saturated = 0;
    for (int x = part.x; x < part.right(); x += lanes<Pixel>) {
      const auto inside = hn::FirstN(d, std::min(part.right() - x, lanes<Pixel>));
      for (int y = part.y; y < part.bottom(); ++y) {
        const auto levels = hn::IfThenElseZero(inside, strip.load(x, y));
        saturated += hn::CountTrue(d, levels == hn::Set(d, strip.full_scale));
        low += hn::SumsOf8(hn::BitCast(d8, levels & hn::Set(d, 0xFF)));
        if constexpr (sizeof(Pixel) == 2)
          high += hn::SumsOf8(hn::BitCast(d8, hn::ShiftRight<8>(levels)));
      }
    }
    const std::uint64_t both = hn::GetLane(hn::SumOfLanes(d64, low + hn::ShiftLeft<32>(high)));
    sums[CellGrid::low_bytes] += static_cast<std::uint32_t>(both);
    sums[CellGrid::high_bytes] += both >> 32;
    sums[CellGrid::saturated_pixels] += saturated;
  }

  CellGrid grid_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
