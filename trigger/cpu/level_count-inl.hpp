#if defined(CAMTRIG_LEVEL_COUNT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAMTRIG_LEVEL_COUNT_INL
#undef CAMTRIG_LEVEL_COUNT_INL
#else
#define CAMTRIG_LEVEL_COUNT_INL
#endif

#include <algorithm>

#include "trigger/cpu/strip-inl.hpp"
#include "trigger/plan.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {

template <class Pixel>
class LevelCount final : public Tally<Pixel> {
 public:
  LevelCount(const Measure& measure, const FrameLayout& layout)
      : low_(measure.low), high_(std::min(measure.high, layout.full_scale())) {}

  void add(Strip<Pixel> strip, Region part, std::uint32_t* sums) override {
    if (low_ > high_) return;
    constexpr auto d = tag<Pixel>;
    const auto low = hn::Set(d, static_cast<Pixel>(low_));
    const auto span = hn::Set(d, static_cast<Pixel>(high_ - low_));
    const int last_x = part.x + (part.width - 1) / lanes<Pixel> * lanes<Pixel>;
    const auto in_last = hn::FirstN(d, part.right() - last_x);

    // A level below `low` wraps round, so one comparison tests both ends.
    std::size_t outside = 0;
    for (int y = part.y; y < part.bottom(); ++y) {
      for (int x = part.x; x < last_x; x += lanes<Pixel>)
        outside += hn::CountTrue(d, strip.load(x, y) - low > span);
      outside += hn::CountTrue(d, hn::And(strip.load(last_x, y) - low > span, in_last));
    }
    *sums += part.area() - outside;
  }

 private:
  std::uint32_t low_;
  std::uint32_t high_;
};

}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
