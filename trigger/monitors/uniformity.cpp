#include "trigger/monitors/uniformity.hpp"

#include <algorithm>
#include <cmath>

#include "trigger/monitors/flicker_meter.hpp"

namespace camtrig {
namespace {

enum : std::uint8_t {
  min_max,
  spread,
  cv,
  mean,
  saturated,
  flicker_percent,
  flicker_index,
  flicker_hz
};

constexpr auto specs = std::to_array<ReadingSpec>({
    {"min_max", "ratio of the darkest cell to the brightest", 0, 1, 0.01},
    {"spread", "range of the cells over their mean", 0, 4096, 0.01},
    {"cv", "standard deviation of the cells over their mean", 0, 64, 0.005},
    {"mean", "mean level above `dark`", 0, 65535, 1},
    {"saturated", "share of cells in which over 1% of the pixels are at full scale", 0, 1, 0.005},
    {"flicker_percent", "percent flicker", 0, 100, 0.5},
    {"flicker_index", "flicker index", 0, 1, 0.005},
    {"flicker_hz", "flicker frequency", 0, 1e7, 1},
});

class UniformityMonitor final : public Monitor {
 public:
  UniformityMonitor(const UniformitySettings& settings, const Rule& rule, double fps,
                    std::int64_t window)
      : Monitor(settings.limits, specs.size()), dark_(settings.dark), flicker_(fps, window) {
    const CellGrid grid = rule.work->measure.grid();
    for (int row = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        const Region area = grid.cell(column, row);
        const auto pixels = static_cast<double>(unmasked_pixels(rule.region, rule.mask, area));
        if (pixels > 0) cells_.push_back({area, grid.first_sum(column, row), pixels});
      }
    }
  }

  void inherit(const Judge& old) override {
    Monitor::inherit(old);
    const auto& before = dynamic_cast<const UniformityMonitor&>(old);
    if (before.dark_ == dark_ && before.flicker_.window_frames() == flicker_.window_frames())
      flicker_ = before.flicker_;
  }

 private:
  struct Cell {
    Region area;
    int first_sum;
    double pixels;
  };

  void read(const Hearing& hearing, Verdict& verdict, std::span<Reading> readings) override {
    double darkest = std::numeric_limits<double>::max();
    double brightest = 0;
    double sum = 0;
    double squares = 0;
    double clipped = 0;
    for (const Cell& cell : cells_) {
      const std::uint32_t* sums = &verdict.report[cell.first_sum];
      const double level = std::max(CellGrid::total(sums) / cell.pixels - dark_, 0.0);
      if (level < darkest) verdict.finding.where = bounds_of(cell.area);
      darkest = std::min(darkest, level);
      brightest = std::max(brightest, level);
      sum += level;
      squares += level * level;
      clipped += sums[CellGrid::saturated_pixels] > 0.01 * cell.pixels ? 1 : 0;
    }
    const auto count = static_cast<double>(cells_.size());
    const double average = sum / count;
    readings[mean] = {average};
    readings[saturated] = {clipped / count};
    if (average > 0) {
      readings[min_max] = {darkest / brightest};
      readings[spread] = {(brightest - darkest) / average};
      readings[cv] = {std::sqrt(std::max(squares / count - average * average, 0.0)) / average};
    }

    flicker_.add(hearing.frame, average);
    const std::optional<Flicker>& flicker = flicker_.latest();
    // Steady light has no frequency, and nothing above its mean.
    readings[flicker_percent] = flicker ? Reading{flicker->percent} : Reading{.pending = true};
    readings[flicker_index] =
        flicker ? Reading{flicker->index.value_or(0)} : Reading{.pending = true};
    readings[flicker_hz] = flicker ? Reading{flicker->hz} : Reading{.pending = true};
  }

  double dark_;
  std::vector<Cell> cells_;
  FlickerMeter flicker_;
};

CellGrid grid_for(const UniformitySettings& settings, const RuleContext& context) {
  constexpr int usual_side = 11;
  const Region& region = context.region;
  const std::vector<int> sides = settings.grid.value_or(
      std::vector{std::min(usual_side, region.width), std::min(usual_side, region.height)});
  const CellGrid grid{region, sides[0], sides[1]};
  const std::string given = fmt::format("[{}, {}]", grid.columns, grid.rows);
  if (grid.columns > region.width || grid.rows > region.height)
    throw config::refusal(context.key + ".grid", given,
                          "the region has only {}x{} pixels, so use at most that", region.width,
                          region.height);
  if (grid.cell(grid.columns - 1, grid.rows - 1).area() > CellGrid::max_cell_pixels)
    throw config::refusal(context.key + ".grid", given,
                          "a cell may have {} pixels, so use more cells",
                          CellGrid::max_cell_pixels);
  return grid;
}

}  // namespace

std::span<const ReadingSpec> UniformitySettings::readings() { return specs; }

void UniformitySettings::declare(const config::Section& section) {
  section.add("grid", grid,
              config::list(config::integer(1, 64), "[columns, rows], each from 1 to 64", 2),
              "The cells whose means are compared. Default: [11, 11].");
  section.add("dark", dark, config::number(0, 65535, "the camera's grey levels"),
              "What a pixel reads without light; it is subtracted.");
  section.add(
      "window", window, config::length(),
      "How far back flicker is measured. Default: 0.2 s or 128 frames, whichever is longer.");
  limits.declare(section);
}

Rule UniformitySettings::make_rule(const RuleContext& context) const {
  constexpr std::int64_t shortest_window = 16;
  constexpr std::int64_t longest_window = 1'000'000'000;
  constexpr double least_fps_for_mains = 250;
  limits.check(context.key, specs.size());
  if (dark >= context.layout.full_scale())
    throw config::refusal(context.key + ".dark", fmt::format("{}", dark),
                          "{}-bit pixels end at {}, so use less", context.layout.bits,
                          context.layout.full_scale());
  const std::int64_t frames =
      window ? window->frames(context.fps)
             : std::max<std::int64_t>(config::seconds(0.2).frames(context.fps), 128);
  if (frames < shortest_window || frames > longest_window)
    throw config::refusal(context.key + ".window", window->text(),
                          "that is {} frames; use {} to {}", frames, shortest_window,
                          longest_window);

  const CellGrid cells = grid_for(*this, context);
  const Measure measure{.kind = MeasureKind::cell_sums,
                        .region = context.region,
                        .columns = cells.columns,
                        .rows = cells.rows};
  Rule rule{.work = {{measure, Scorer(SumsReporter{measure.size()})}},
            .make_judge =
                [settings = *this, fps = context.fps, frames](const Rule& made) {
                  return std::make_unique<UniformityMonitor>(settings, made, fps, frames);
                },
            .reading_names = limits.names(specs.size())};
  if (context.fps < least_fps_for_mains)
    rule.caveat = fmt::format(
        "{:g} fps is too low to tell mains flicker: anything above {:g} Hz reads as a lower "
        "frequency, or as steady light",
        context.fps, context.fps / 2);
  return rule;
}

}  // namespace camtrig
