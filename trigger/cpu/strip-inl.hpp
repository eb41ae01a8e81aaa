#if defined(CAMTRIG_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_STRIP_INL
#undef CAMTRIG_STRIP_INL
#else
#define CAMTRIG_STRIP_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/region.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectors are as wide as the target allows, and of a size known at compile time.
template <class T>
constexpr hn::ScalableTag<T> tag{};
template <class T>
using Vec = hn::Vec<hn::ScalableTag<T>>;
template <class T>
constexpr int lanes = HWY_LANES(T);

template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, HWY_MAX_BYTES>>;

/// One row of tiles, which stays in cache while every measure reads it. `Pixel` has 8 or 16 bits.
template <class Pixel>
struct Strip {
  const std::uint8_t* bytes = nullptr;  ///< The left edge of frame row `top`.
  std::size_t stride = 0;
  int top = 0;
  std::size_t read_ahead = 0;  ///< Bytes from a pixel to one that is worth fetching into cache.
  Pixel full_scale = 0;

  /// The levels from frame position `x`, `y` on. Lanes past the row's end hold anything.
  HWY_INLINE Vec<Pixel> load(int x, int y) const {
    const std::uint8_t* first = bytes + (y - top) * stride + x * sizeof(Pixel);
    hwy::Prefetch(first + read_ahead);
    const auto stored = hn::BitCast(tag<Pixel>, hn::LoadU(tag<std::uint8_t>, first));
    if constexpr (sizeof(Pixel) == 1) return stored;
    return hn::Min(stored, hn::Set(tag<Pixel>, full_scale));
  }
};

/// Works out one measure from the strips that cross its region. `sums` are that measure's own.
template <class Pixel>
class Tally {
 public:
  virtual ~Tally() = default;

  /// `part` is the region's share of the strip, and never empty.
  virtual void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) = 0;

  /// Follows a band's last strip, to hand over whatever was held back.
  virtual void finish(std::uint32_t* /*sums*/) {}
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
