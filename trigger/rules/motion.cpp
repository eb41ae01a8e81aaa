#include "trigger/rules/motion.hpp"

namespace camtrig {
namespace {

/// Tiles tell an object's size only roughly, and the doubt goes in favour of firing.
bool has_size(const Finding& finding, const MotionSettings& limits, const Region& watched) {
  const Region box = finding.where.region();
  // Specks that lie far apart are not one large object.
  const std::int64_t at_most = std::min<std::int64_t>(std::max(box.width, box.height),
                                                      std::int64_t{tile_side} * finding.hits);
  if (at_most < limits.min_size.value_or(0)) return false;
  if (!limits.max_size) return true;
  // What touches an edge may be the tip of something larger, unless the region is a narrow strip.
  const int room = *limits.max_size + 4 * tile_side;
  const bool cut_off =
      (watched.width > room && (box.x == watched.x || box.right() == watched.right())) ||
      (watched.height > room && (box.y == watched.y || box.bottom() == watched.bottom()));
  return !cut_off && at_most - 2 * (tile_side - 1) <= *limits.max_size;
}

}  // namespace

void MotionSettings::declare(const config::Section& section) {
  section.add("sensitivity", sensitivity, config::number(0.01, 100),
              "At 2 the rule fires on a change half as strong, at 0.5 on one twice as strong.");
  section.add("min_size", min_size, config::integer(1, max_frame_side, "pixels"),
              "Ignore a change whose longer side is shorter than this. Default: no limit.");
  section.add("max_size", max_size, config::integer(1, max_frame_side, "pixels"),
              "Ignore a change whose longer side is longer than this, and flashes. Default: no "
              "limit.");
}

Rule MotionSettings::make_rule(const RuleContext& context) const {
  constexpr int fewest_pixels = 16;
  const Region& region = context.region;
  if (region.area() < fewest_pixels)
    throw UsageError(
        "{}: a region of {}x{} is too small to see motion in: give it {} pixels or more, "
        "or use a brightness rule",
        context.key, region.width, region.height, fewest_pixels);
  const int longest =
      std::min(std::max(region.width, region.height), max_size.value_or(max_frame_side));
  if (min_size > longest)
    throw config::refusal(context.key + ".min_size", std::to_string(*min_size),
                          "nothing that large fits the region and max_size: use at most {}",
                          longest);

  const auto rearm_frames = std::max<std::int64_t>(4, config::seconds(0.05).frames(context.fps));
  const auto full_scale = static_cast<float>(context.layout.full_scale());
  // One colour of a mosaic saturates well before the mean of all.
  const float saturates_from = (context.layout.mosaic == Mosaic::none ? 0.72F : 0.55F) * full_scale;
  // Mains flicker is slower than this, and a flash faster.
  const double creep = std::min(0.02, 200 / context.fps);
  return {.measure = {.kind = MeasureKind::tile_sums, .region = region},
          .scorer = Scorer(MotionScorer{{region, full_scale, saturates_from, rearm_frames},
                                        static_cast<float>(sensitivity)}),
          .rearm_frames = rearm_frames,
          .holds_from = 0.7F,
          .flash_margin = max_size ? 0 : static_cast<float>(0.19 / sensitivity),
          .flash_creep = static_cast<float>(creep),
          .admits = [limits = *this,
                     region](const Finding& finding) { return has_size(finding, limits, region); },
          .explain =
              [](const Finding& finding) {
                if (finding.hits == 0)
                  return fmt::format("the light jumped to {:.0f}% of its usual level",
                                     100 * finding.gain);
                return fmt::format("{} tile{} of 8x8 pixels changed", finding.hits,
                                   finding.hits == 1 ? "" : "s");
              }};
}

}  // namespace camtrig
