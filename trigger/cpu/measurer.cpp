#include "trigger/cpu/measurer.hpp"

#include <memory>
#include <vector>

// Highway compiles this file, and the -inl.hpp headers with it, once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trigger/cpu/measurer.cpp"
#include <hwy/foreach_target.h>

#include "trigger/cpu/cell_sums-inl.hpp"
#include "trigger/cpu/histogram-inl.hpp"
#include "trigger/cpu/masked-inl.hpp"
#include "trigger/cpu/strip-inl.hpp"
#include "trigger/cpu/tile_fold-inl.hpp"
#include "trigger/cpu/unpacker-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace camtrig::HWY_NAMESPACE {
namespace {

/// Pixels are fetched whole strips ahead, and at least so many bytes, to hide memory's latency.
constexpr std::size_t min_read_ahead = 8192;

template <class Pixel>
std::unique_ptr<Tally<Pixel>> make_tally(const Measure& measure, const FrameLayout& layout) {
  using enum MeasureKind;
  switch (measure.kind) {
    case histogram: return make_histogram<Pixel>(measure, layout);
    case cell_sums: return std::make_unique<CellSums<Pixel>>(measure);
    case tile_sums: return std::make_unique<TileFold<Pixel, tile_sums>>(measure);
    case tile_counts: return std::make_unique<TileFold<Pixel, tile_counts>>(measure);
    case tile_peaks: return std::make_unique<TileFold<Pixel, tile_peaks>>(measure);
  }
  __builtin_unreachable();
}

/// Walks down a frame, and shows each strip to every measure that it concerns.
template <class Pixel>
class StripPass final : public Measurer::Pass {
 public:
  explicit StripPass(const Plan& plan)
      : plan_(plan), read_ahead_(hwy::RoundUpTo(min_read_ahead, tile_side * plan.layout.stride)) {
    for (const Measure& measure : plan.measures()) {
      auto& tally = tallies_.emplace_back(make_tally<Pixel>(measure, plan.layout));
      if (measure.mask != nullptr)
        tally = std::make_unique<Masked<Pixel>>(std::move(tally), measure, plan.layout);
    }
    if (plan.layout.packing != Packing::byte && plan.layout.packing != Packing::word)
      unpacker_ = std::make_unique<Unpacker>(plan.layout);
  }

  void run(const std::byte* frame, int top, int bottom, std::uint32_t* counters,
           std::uint32_t* sums) override {
    const auto results = [&](const Measure& measure) {
      return (measure.is_counters() ? counters : sums) + measure.offset;
    };
    for (int y = top; y < bottom; y += tile_side) {
      const Region needed = intersection(plan_.bounds, {0, y, plan_.layout.width, tile_side});
      if (needed.empty()) continue;
      const Strip<Pixel> strip = strip_at(frame, y, needed);
      for (int i = 0; i < plan_.measure_count; ++i) {
        const Measure& measure = plan_.table[i];
        const Region part = intersection(measure.region, needed);
        if (!part.empty()) tallies_[i]->add(strip, part, results(measure));
      }
    }
    for (int i = 0; i < plan_.measure_count; ++i) tallies_[i]->finish(results(plan_.table[i]));
  }

 private:
  HWY_INLINE Strip<Pixel> strip_at(const std::byte* frame, int top, Region needed) {
    if constexpr (sizeof(Pixel) == 2) {
      if (unpacker_) return unpacker_->unpack(in_place<std::uint8_t>(frame, top), needed);
    }
    return in_place<Pixel>(frame, top);
  }

  template <class Stored>
  HWY_INLINE Strip<Stored> in_place(const std::byte* frame, int top) const {
    const FrameLayout& layout = plan_.layout;
    return {.bytes = reinterpret_cast<const std::uint8_t*>(frame) + top * layout.stride,
            .stride = layout.stride,
            .top = top,
            .read_ahead = read_ahead_,
            .full_scale = static_cast<Stored>(layout.full_scale())};
  }

  Plan plan_;
  std::size_t read_ahead_;
  std::vector<std::unique_ptr<Tally<Pixel>>> tallies_;
  std::unique_ptr<Unpacker> unpacker_;
};

std::unique_ptr<Measurer::Pass> make_pass(const Plan& plan) {
  if (plan.layout.packing == Packing::byte) return std::make_unique<StripPass<std::uint8_t>>(plan);
  return std::make_unique<StripPass<std::uint16_t>>(plan);
}

}  // namespace
}  // namespace camtrig::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace camtrig {

HWY_EXPORT(make_pass);

Measurer::Measurer(const Plan& plan)
    : pass_(HWY_DYNAMIC_DISPATCH(make_pass)(plan)), height_(plan.layout.height) {}

}  // namespace camtrig
#endif
