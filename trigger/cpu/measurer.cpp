#include "trigger/cpu/measurer.hpp"

#include "core/pixel_loader.hpp"

namespace camtrig {
namespace {

template <Packing P>
void measure_tile(const FrameLayout& layout, const Measure& measure, const std::byte* frame,
                  const Region& tile, std::uint32_t* sums) {
  std::uint32_t sum = 0;
  std::uint32_t brightest = 0;
  for (int y = tile.y; y < tile.bottom(); ++y) {
    for (int x = tile.x; x < tile.right(); ++x) {
      const auto level = std::min(load_pixel<P>(frame + y * layout.stride, x), layout.full_scale());
      sum += level;
      brightest = std::max(brightest, level);
      if (measure.kind == MeasureKind::histogram) ++sums[bin_of(level, measure.bins, layout.bits)];
      if (measure.kind == MeasureKind::level_count)
        *sums += level >= measure.low && level <= measure.high;
    }
  }
  if (measure.kind != MeasureKind::tile_sums) return;
  const Region tiles = tiles_under(measure.region);
  sums[(tile.y / tile_side - tiles.y) * tiles.width + tile.x / tile_side - tiles.x] =
      sum - brightest;
}

}  // namespace

struct Measurer::Scratch {
  Plan plan;
};

Measurer::Measurer(const Plan& plan) : scratch_(std::make_unique<Scratch>(plan)) {}
Measurer::Measurer(Measurer&&) noexcept = default;
Measurer& Measurer::operator=(Measurer&&) noexcept = default;
Measurer::~Measurer() = default;

void Measurer::measure(const std::byte* frame, int top, int bottom, std::uint32_t* sums) {
  const FrameLayout& layout = scratch_->plan.layout;
  with_packing(layout.packing, [&](auto packing) {
    for (int y = top; y < bottom; y += tile_side) {
      for (const Measure& measure : scratch_->plan.measures()) {
        for (int x = 0; x < layout.width; x += tile_side) {
          const Region tile = intersection(measure.region, {x, y, tile_side, tile_side});
          if (!tile.empty())
            measure_tile<packing.value>(layout, measure, frame, tile, sums + measure.offset);
        }
      }
    }
  });
}

}  // namespace camtrig
