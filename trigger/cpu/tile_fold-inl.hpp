#if defined(CAMTRIG_TILE_FOLD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_TILE_FOLD_INL
#undef CAMTRIG_TILE_FOLD_INL
#else
#define CAMTRIG_TILE_FOLD_INL
#endif

#include <algorithm>
#include <array>

#include "trigger/cpu/strip-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// The measures that give one sum for each tile.
template <class Pixel, MeasureKind Kind>
class TileFold final : public Tally<Pixel> {
 public:
  explicit TileFold(const Measure& measure)
      : tiles_(tiles_under(measure.region)), low_(measure.low), span_(measure.high - measure.low) {}

  void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) override {
    sums += (part.y / tile_side - tiles_.y) * tiles_.width;
    // Two calls, so that the usual one has its loop over the rows unrolled.
    if (part.height == tile_side) {
      add_rows(strip, {part.x, part.y, part.width, tile_side}, sums);
    } else {
      add_rows(strip, part, sums);
    }
  }

 private:
  static_assert(tile_side == 8, "a tile's row is one 64-bit lane of bytes, or two of words");
  static constexpr auto d = tag<Pixel>;
  static constexpr auto d32 = tag<std::uint32_t>;
  static constexpr int tiles_per_vector = lanes<Pixel> / tile_side;
  static constexpr hn::FixedTag<std::uint32_t, tiles_per_vector> d_tiles{};
  using Tiles = hn::Vec<decltype(d_tiles)>;

  HWY_INLINE void add_rows(const Strip<Pixel>& strip, Region part, std::uint32_t* sums) const {
    int x = part.x / tile_side * tile_side;
    if (x < part.x) {
      add_edge(strip, part, x, sums);
      x += lanes<Pixel>;
      sums += tiles_per_vector;
    }
    for (; x + lanes<Pixel> <= part.right(); x += lanes<Pixel>, sums += tiles_per_vector)
      hn::StoreU(sum_tiles(strip, part, x, hn::Not(hn::Zero(d))), d_tiles, sums);
    if (x < part.right()) add_edge(strip, part, x, sums);
  }

  /// For a vector of columns that reaches outside `part`.
  void add_edge(Strip<Pixel> strip, Region part, int x, std::uint32_t* sums) const {
    const int end = std::min(part.right() - x, lanes<Pixel>);
    const auto inside = hn::AndNot(hn::FirstN(d, std::max(part.x - x, 0)), hn::FirstN(d, end));
    HWY_ALIGN std::array<std::uint32_t, tiles_per_vector> tiles;
    hn::Store(sum_tiles(strip, part, x, hn::VecFromMask(d, inside)), d_tiles, tiles.data());
    std::copy_n(tiles.begin(), (end + tile_side - 1) / tile_side, sums);
  }

  /// The results for the tiles from column `x` on, counting the columns set in `keep`.
  HWY_INLINE Tiles sum_tiles(const Strip<Pixel>& strip, Region part, int x, Vec<Pixel> keep) const {
    auto sum = hn::Zero(d32);
    auto brightest = hn::Zero(d);
    for (int row = 0; row < part.height; ++row) {
      auto levels = strip.load(x, part.y + row);
      // A level below `low` wraps round, so one comparison tests both ends.
      if constexpr (Kind == MeasureKind::tile_counts)
        levels = hn::IfThenZeroElse(levels - hn::Set(d, low_) > hn::Set(d, span_), hn::Set(d, 1));
      sum += sum_neighbours(levels & keep);
      brightest = hn::Max(brightest, levels & keep);
    }
    return fold_tiles(sum, brightest);
  }

  /// Widens to 32 bits by adding up each 8 bytes or 2 words.
  static HWY_INLINE Vec<std::uint32_t> sum_neighbours(Vec<Pixel> levels) {
    if constexpr (sizeof(Pixel) == 1) {
      return hn::BitCast(d32, hn::SumsOf8(levels));
    } else {
      const auto pairs = hn::BitCast(d32, levels);
      return (pairs & hn::Set(d32, 0xffff)) + hn::ShiftRight<16>(pairs);
    }
  }

  /// Each lane against the one `Bytes` further on in its 16-byte block.
  template <int Bytes>
  static HWY_INLINE Vec<Pixel> max_with_next(Vec<Pixel> levels) {
    return hn::Max(levels, hn::ShiftRightBytes<Bytes>(d, levels));
  }

  /// Gathers each tile in its first lane, then packs those lanes together.
  static HWY_INLINE Tiles fold_tiles(Vec<std::uint32_t> sum, Vec<Pixel> brightest) {
    constexpr int size = sizeof(Pixel);
    brightest = max_with_next<size>(max_with_next<2 * size>(max_with_next<4 * size>(brightest)));
    if constexpr (size == 2) {
      sum += hn::ShiftRightBytes<8>(d32, sum);
      sum += hn::ShiftRightBytes<4>(d32, sum);
    }
    const auto peak = hn::BitCast(d32, brightest) & hn::Set(d32, hwy::LimitsMax<Pixel>());
    if constexpr (Kind == MeasureKind::tile_sums) sum -= peak;
    if constexpr (Kind == MeasureKind::tile_peaks) sum = peak;
    if constexpr (size == 1) {
      return even_lanes(sum);
    } else {
      return even_lanes(even_lanes(sum));
    }
  }

  template <class V>
  static HWY_INLINE auto even_lanes(V all) {
    constexpr hn::DFromV<V> d_all;
    constexpr hn::RepartitionToWide<decltype(d_all)> d_pairs;
    return hn::TruncateTo(hn::Half<decltype(d_all)>{}, hn::BitCast(d_pairs, all));
  }

  Region tiles_;
  Pixel low_;
  Pixel span_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
