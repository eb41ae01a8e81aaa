#if defined(CAMTRIG_MASKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_MASKED_INL
#undef CAMTRIG_MASKED_INL
#else
#define CAMTRIG_MASKED_INL
#endif

#include <algorithm>
#include <bit>
#include <memory>

#include "trigger/cpu/strip-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

/// Shows another tally a copy of each strip in which the ignored pixels add nothing.
template <class Pixel>
class Masked final : public Tally<Pixel> {
 public:
  Masked(std::unique_ptr<Tally<Pixel>> tally, const Measure& measure, const FrameLayout& layout)
      : tally_(std::move(tally)),
        measure_(measure),
        filler_(measure.kind == MeasureKind::tile_counts && measure.low == 0 ? layout.full_scale()
                                                                             : 0),
        stride_(layout.width + 2 * lanes<Pixel>),
        copy_(stride_ * tile_side) {}

  void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) override {
    const Region tiles = tiles_under(part);
    int ignored = 0;
    for (int x = tiles.x; x < tiles.right(); ++x) {
      const Coverage holes =
          coverage_of(part, x, tiles.y) & ~measure_.mask[measure_.tile_index(x, tiles.y)];
      if (holes == 0) continue;
      if (ignored == 0) strip = copy_of(strip, part);
      ignored += pixels_in_coverage(holes);
      fill(x, holes);
    }
    tally_->add(strip, part, sums);
    // A histogram has counted them as black.
    if (measure_.kind == MeasureKind::histogram) sums[0] -= ignored;
  }

  void finish(std::uint32_t* sums) override { tally_->finish(sums); }

 private:
  Strip<Pixel> copy_of(const Strip<Pixel>& strip, Region part) {
    for (int y = part.y; y < part.bottom(); ++y)
      for (int x = part.x; x < part.right(); x += lanes<Pixel>)
        hn::StoreU(strip.load(x, y), tag<Pixel>, &copy_[(y - strip.top) * stride_ + x]);
    return {.bytes = reinterpret_cast<const std::uint8_t*>(copy_.data()),
            .stride = stride_ * sizeof(Pixel),
            .top = strip.top,
            .full_scale = strip.full_scale};
  }

  void fill(int tile, Coverage holes) {
    for (int row = 0; row < tile_side; ++row, holes >>= tile_side) {
      Pixel* pixels = &copy_[row * stride_ + tile * tile_side];
      if ((holes & 0xFF) == 0xFF) {
        std::fill_n(pixels, tile_side, filler_);
      } else {
        for (unsigned rest = holes & 0xFF; rest != 0; rest &= rest - 1)
          pixels[std::countr_zero(rest)] = filler_;
      }
    }
  }

  std::unique_ptr<Tally<Pixel>> tally_;
  Measure measure_;
  Pixel filler_;
  std::size_t stride_;
  AlignedVector<Pixel> copy_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
