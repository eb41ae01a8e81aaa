#include "trigger/monitors/laser.hpp"

#include <algorithm>
#include <cmath>

namespace camtrig {
namespace {

enum : std::uint8_t {
  position,
  valid,
  peak,
  width,
  shift,
  deviation,
  gap,
  position_mm,
  shift_mm,
  deviation_mm,
  gap_mm
};

constexpr double far = max_frame_side;
constexpr auto specs = std::to_array<ReadingSpec>({
    {"position", "mean position of the line, in pixels", 0, far, 0.1},
    {"valid", "share of profiles that show the line", 0, 1, 0.01},
    {"peak", "mean of the line's brightest levels", 0, 65535, 1},
    {"width", "mean width, in pixels above the threshold", 0, far, 0.1},
    {"shift", "mean distance from the reference, down or to the right, in pixels", -far, far, 0.1},
    {"deviation", "largest distance of a profile from the reference, in pixels", 0, far, 0.1},
    {"gap", "number of neighbouring profiles without the line", 0, far, 1},
    {"position_mm", "`position` in mm", 0, 1e9, 0.01},
    {"shift_mm", "`shift` in mm", -1e9, 1e9, 0.01},
    {"deviation_mm", "`deviation` in mm", 0, 1e9, 0.01},
    {"gap_mm", "`gap` in mm", 0, 1e9, 0.01},
});

/// The mean line over some frames.
class LineAverage {
 public:
  static constexpr std::int32_t no_line = -1;

  explicit LineAverage(int profiles) : sums_(profiles), counts_(profiles) {}

  void add(std::span<const std::uint32_t> report) {
    ++frames_;
    for (int i = 0; i < std::ssize(sums_); ++i) {
      const LinePoint point = LaserReporter::point_in(report.data(), i);
      sums_[i] += point.position;
      counts_[i] += point.width > 0;
    }
  }

  /// Starts over. False, with `line` untouched, if no profile had the line in half of the frames.
  bool move_to(std::vector<std::int32_t>& line) {
    const auto is_seen = [this](std::int64_t count) { return count > 0 && 2 * count >= frames_; };
    const bool any = std::ranges::any_of(counts_, is_seen);
    for (std::size_t i = 0; any && i < sums_.size(); ++i)
      line[i] = is_seen(counts_[i]) ? static_cast<std::int32_t>(sums_[i] / counts_[i]) : no_line;
    std::ranges::fill(sums_, 0);
    std::ranges::fill(counts_, 0);
    frames_ = 0;
    return any;
  }

 private:
  std::vector<std::int64_t> sums_;
  std::vector<std::int64_t> counts_;
  std::int64_t frames_ = 0;
};

class LaserMonitor final : public Monitor {
 public:
  LaserMonitor(const LaserSettings& settings, const Rule& rule)
      : Monitor(settings.limits, rule.reading_names.size()),
        mm_per_pixel_(settings.mm_per_pixel.value_or(1)),
        stored_(rule.reference.has_value()),
        average_(rule.profiles.end - rule.profiles.begin),
        reference_(rule.profiles.end - rule.profiles.begin, LineAverage::no_line),
        hidden_(reference_.size()) {
    const bool horizontal = settings.orientation == LaserSettings::Orientation::horizontal;
    for (int i = 0; i < std::ssize(hidden_); ++i) {
      const Region& area = rule.region;
      const Region profile = horizontal ? Region{area.x + i, area.y, 1, area.height}
                                        : Region{area.x, area.y + i, area.width, 1};
      hidden_[i] = unmasked_pixels(area, rule.mask, profile) == 0;
    }
    if (!stored_) return;
    for (const auto& report : rule.reference_reports) average_.add(report);
    if (!average_.move_to(reference_))
      throw UsageError(
          "rule {} finds no line in its reference, {}: check the file, `orientation`, `region` and "
          "`threshold`",
          rule.name, rule.reference->native());
    learning_ = pending_ = false;
  }

  void relearn() override { learning_ = !stored_; }

  void inherit(const Judge& old) override {
    Monitor::inherit(old);
    const auto& before = dynamic_cast<const LaserMonitor&>(old);
    if (stored_) return;
    average_ = before.average_;
    reference_ = before.reference_;
    learning_ = before.learning_;
    pending_ = before.pending_;
  }

 private:
  /// Over the profiles of one frame, in whole steps.
  struct Totals {
    std::int64_t visible = 0, valid = 0, position = 0, peak = 0, width = 0;
    std::int64_t compared = 0, shift = 0, deviation = 0, gap = 0;
  };

  Totals add_up(std::span<const std::uint32_t> report) const {
    Totals totals;
    std::int64_t without_line = 0;
    for (int i = 0; i < std::ssize(reference_); ++i) {
      if (hidden_[i]) continue;
      ++totals.visible;
      const LinePoint point = LaserReporter::point_in(report.data(), i);
      without_line = point.width == 0 ? without_line + 1 : 0;
      totals.gap = std::max(totals.gap, without_line);
      if (point.width == 0) continue;
      ++totals.valid;
      totals.position += point.position;
      totals.peak += point.peak;
      totals.width += point.width;
      if (reference_[i] == LineAverage::no_line) continue;
      const std::int64_t distance = std::int64_t{point.position} - reference_[i];
      ++totals.compared;
      totals.shift += distance;
      totals.deviation = std::max(totals.deviation, std::abs(distance));
    }
    return totals;
  }

  void read(const Hearing& hearing, Verdict& verdict, std::span<Reading> readings) override {
    constexpr std::int64_t steps = LinePoint::steps_per_pixel;
    const auto ratio = [](std::int64_t sum, std::int64_t count) {
      return count > 0 ? Reading{static_cast<double>(sum) / static_cast<double>(count)} : Reading{};
    };
    const Totals totals = add_up(verdict.report);
    readings[position] = ratio(totals.position, totals.valid * steps);
    readings[valid] = ratio(totals.valid, totals.visible);
    readings[peak] = ratio(totals.peak, totals.valid);
    readings[width] = ratio(totals.width, totals.valid);
    readings[shift] = ratio(totals.shift, totals.compared * steps);
    readings[deviation] = ratio(totals.deviation, totals.compared > 0 ? steps : 0);
    readings[gap] = ratio(totals.gap, 1);
    readings[shift].pending = readings[deviation].pending = pending_;
    for (const auto& [mm, pixels] : {std::pair{position_mm, position},
                                     {shift_mm, shift},
                                     {deviation_mm, deviation},
                                     {gap_mm, gap}})
      if (Reading& scaled = readings[mm] = readings[pixels]; scaled.value)
        *scaled.value *= mm_per_pixel_;

    // If the laser is off while it learns, it goes on until there is a line to learn.
    if (!learning_) return;
    average_.add(verdict.report);
    if (hearing.epoch_end == EpochEnd::none) return;
    learning_ = !average_.move_to(reference_);
    pending_ = false;
  }

  double mm_per_pixel_;
  bool stored_;
  bool learning_ = true;
  bool pending_ = true;
  LineAverage average_;
  std::vector<std::int32_t> reference_;
  std::vector<std::uint8_t> hidden_;  ///< Profiles that are ignored whole, and so are no gap.
};

}  // namespace

std::span<const ReadingSpec> LaserSettings::readings() { return specs; }

void LaserSettings::declare(const config::Section& section) {
  section.add(
      "orientation", orientation, config::choice<Orientation>({"horizontal", "vertical"}),
      "Which way the line runs. Each column crosses a horizontal line, each row a vertical one.");
  section.add("threshold", threshold, config::integer(0, 65534, "the camera's grey levels"),
              "The line is the pixels brighter than this. Default: a seventh of the way from their "
              "surroundings to their peak.");
  section.add("run", run, config::choice<RunChoice>({"strongest", "first", "last"}),
              "Which run of bright pixels is the line, if a profile has several.");
  section.add("max_width", max_width, config::integer(1, max_frame_side, "pixels"),
              "A wider run is not the line. Default: 32 pixels or a quarter of the profile, "
              "whichever is more.");
  section.add("mm_per_pixel", mm_per_pixel, config::number(1e-6, 1e4, "mm"),
              "Adds the readings in mm.");
  section.add("reference", reference, config::path(),
              "An image or clip of the line as it should be. Default: the line while learning.");
  limits.declare(section);
}

Rule LaserSettings::make_rule(const RuleContext& context) const {
  const std::size_t shown = mm_per_pixel ? specs.size() : std::size_t{position_mm};
  limits.check(context.key, shown, "mm_per_pixel");
  const FrameLayout& layout = context.layout;
  if (threshold >= static_cast<int>(layout.full_scale()))
    throw config::refusal(context.key + ".threshold", std::to_string(*threshold),
                          "{}-bit pixels end at {}, so use less", layout.bits, layout.full_scale());

  const Region& region = context.region;
  const bool horizontal = orientation == Orientation::horizontal;
  const LaserReporter reporter{.region = region,
                               .horizontal = horizontal,
                               .choice = run,
                               .automatic = !threshold,
                               .fixed_threshold = static_cast<std::uint32_t>(threshold.value_or(0)),
                               .max_width = max_width.value_or(
                                   std::max(32, (horizontal ? region.height : region.width) / 4))};
  return {
      .work = {{{.kind = MeasureKind::tile_peaks, .region = region}, Scorer(reporter)}},
      .make_judge =
          [settings = *this](const Rule& made) {
            return std::make_unique<LaserMonitor>(settings, made);
          },
      .basis = horizontal ? "columns" : "rows",
      .reading_names = limits.names(shown),
      .profiles = horizontal ? Range{region.x, region.right()} : Range{region.y, region.bottom()},
      .reference = reference};
}

}  // namespace camtrig
