#include "processing/fpm/input/loading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/cores.hpp"
#include "processing/fpm/model/plausibility.hpp"
#include "processing/parallel/parallel.hpp"

namespace camtrig::fpm {
namespace {

bool is_excluded(const Settings& settings, std::int64_t frame) {
  return std::ranges::count(settings.exclude, frame) > 0;
}

/// Throws unless each of a stack's `span` frames is skipped, excluded or has its LED.
void check_count(const std::vector<Led>& leds, const Settings& settings, std::int64_t span) {
  const std::int64_t frames = std::max<std::int64_t>(span - settings.skip - settings.skip_last, 0);
  std::int64_t covered = std::ssize(leds);
  std::vector<int> excluded = settings.exclude;
  std::ranges::sort(excluded);
  excluded.erase(std::ranges::unique(excluded).begin(), excluded.end());
  if (!excluded.empty() && excluded.back() >= frames)
    throw UsageError("exclude names frame {}, but the stack has {} frames", excluded.back(),
                     frames);
  for (const int frame : excluded)
    covered += !std::ranges::binary_search(leds, frame, {}, &Led::frame) ? 1 : 0;
  if (covered == frames && leds.back().frame < frames) return;

  if (covered == frames)
    throw UsageError("the LEDs are for frames {} to {}, but the stack's count from 0 to {}",
                     leds.front().frame, leds.back().frame, frames - 1);
  throw UsageError("wrong count of LEDs: there are {} LEDs, but the stack has {} frames{}. {}",
                   leds.size(), frames, frames < span ? " besides those skipped" : "",
                   settings.led_count
                       ? "led_count is the number in one row; skip and skip_last drop frames"
                       : "List each frame's LED, or drop frames with skip, skip_last or exclude");
}

/// Of every 16th pixel, which is enough to tell.
double saturated_share(const StackFrame& frame, int full_scale) {
  std::size_t saturated = 0;
  for (std::size_t i = 0; i < frame.levels.size(); i += 16)
    saturated += frame.levels[i] >= full_scale;
  return 16.0 * saturated / frame.levels.size();
}

/// Gathers what the frames say of themselves.
class Roll {
 public:
  Roll(const std::vector<Led>& leds, const Settings& settings) : leds_(leds), settings_(settings) {}

  std::optional<int> place_of(const StackFrame& frame) const {
    const std::int64_t number = frame.number - settings_.skip;
    const auto led = std::ranges::lower_bound(leds_, number, {}, &Led::frame);
    if (led == leds_.end() || led->frame != number || is_excluded(settings_, number)) return {};
    return led - leds_.begin();
  }

  void add(int place, const StackFrame& frame, bool is_saturated) {
    const Led& led = leds_[place];
    if (!led.exposure && frame.exposure_us > 0) ++timed_;
    if (is_saturated) saturated_.push_back(led.frame);
    const double exposure = led.exposure.value_or(frame.exposure_us > 0 ? frame.exposure_us : 1);
    shots_.push_back({place, led.mm, settings_.dark / frame.unit, frame.unit / exposure});
  }

  std::vector<Shot> close(Remarks& remarks) const {
    if (shots_.size() < 2) throw Error("only {} frames are left to solve", shots_.size());
    if (timed_ > 0 && timed_ < shots_.size())
      throw Error("only some frames state their exposure: give all in a table of LEDs");
    if (timed_ > 0) remarks.notes.emplace_back("The exposures are those of the recording.");
    if (timed_ == 0 && !leds_[0].exposure)
      remarks.notes.emplace_back("No exposures are given, so all frames count as equally exposed.");
    std::vector<std::int64_t> lost;
    for (int place = 0; place < std::ssize(leds_); ++place)
      if (!std::ranges::binary_search(shots_, place, {}, &Shot::place) &&
          !is_excluded(settings_, leds_[place].frame))
        lost.push_back(leds_[place].frame);
    list(remarks, lost, "were lost in the recording, and their LEDs are left out");
    list(remarks, saturated_, "are saturated in over 1% of their pixels, which spoils the result");
    return shots_;
  }

 private:
  static void list(Remarks& remarks, std::span<const std::int64_t> frames, std::string_view what) {
    if (frames.empty()) return;
    constexpr std::size_t shown = 8;
    remarks.warnings.push_back(
        fmt::format("{} of the frames {}: {}{}", frames.size(), what,
                    fmt::join(frames.first(std::min(frames.size(), shown)), ", "),
                    frames.size() > shown ? " and more." : "."));
  }

  const std::vector<Led>& leds_;
  const Settings& settings_;
  std::vector<Shot> shots_;
  std::vector<std::int64_t> saturated_;
  std::size_t timed_ = 0;
};

}  // namespace

Optics optics_of(const Settings& settings, const StackInfo& stack) {
  std::vector<std::string_view> lacking;
  const auto either = [&](std::string_view key, std::optional<double> set,
                          std::optional<double> stated) {
    if (!set && !stated) lacking.push_back(key);
    return set.value_or(stated.value_or(0));
  };
  const double wavelength = either("wavelength_nm", settings.wavelength_nm, stack.wavelength_nm);
  const double na = either("na", settings.na, stack.na);
  const double pixel = either("pixel_um", settings.pixel_um, stack.pixel_um);
  const double height = either("led_height_mm", settings.led_height_mm, stack.led_height_mm);
  if (!lacking.empty())
    throw UsageError("the microscope is not described: set {} with --config or --set",
                     fmt::join(lacking, ", "));
  check_units(wavelength, na, pixel, height);
  return {wavelength / 1e3, na, pixel, height};
}

std::vector<Led> leds_of(const Settings& settings, const StackInfo& stack) {
  std::vector<Led> leds = stack.leds;
  if (settings.leds) leds = read_led_table(*settings.leds);
  if (const auto count = settings.led_count)
    leds = led_grid(*count, settings.led_rows.value_or(*count), *settings.led_pitch_mm,
                    settings.led_order);
  if (leds.empty())
    throw UsageError(
        "the LEDs are not described: set leds to a table, or led_pitch_mm, led_count "
        "and led_order");
  if (stack.span) check_count(leds, settings, *stack.span);
  return leds;
}

std::vector<Shot> load(Stack& stack, const std::vector<Led>& leds, const Settings& settings,
                       const TileStore& store, Remarks& remarks, const OnProgress& progress) {
  struct Lane {
    StackFrame frame;
    std::optional<int> place;
    bool is_saturated = false;
  };
  const StackInfo& info = stack.info();
  std::vector<Lane> lanes(
      std::clamp<std::int64_t>((32 << 20) / info.size.area(), 1, usable_cores()));
  Roll roll(leds, settings);
  std::int64_t span = 0;
  Conveyor{static_cast<int>(lanes.size()), [&](int i) { return stack.read(lanes[i].frame); },
           [&](int i) {
             Lane& lane = lanes[i];
             lane.place = roll.place_of(lane.frame);
             if (!lane.place) return;
             store.put(*lane.place, lane.frame.levels, info.size.width);
             lane.is_saturated =
                 info.full_scale && saturated_share(lane.frame, *info.full_scale) > 0.01;
           },
           [&](int i) {
             const Lane& lane = lanes[i];
             span = lane.frame.number + 1;
             if (!lane.place) return;
             roll.add(*lane.place, lane.frame, lane.is_saturated);
             progress(static_cast<double>(*lane.place) / leds.size());
           }}
      .run();
  check_count(leds, settings, info.span.value_or(span));
  if (info.is_mosaic)
    remarks.warnings.emplace_back("The frames are a colour sensor's mosaic, but count as grey.");
  return roll.close(remarks);
}

}  // namespace camtrig::fpm
