#include "trigger/rules/motion.hpp"

namespace camtrig {

void MotionSettings::declare(const config::Section& section) {
  section.add("sensitivity", sensitivity, config::number(0.01, 100),
              "At 2 the rule fires on a change half as strong, at 0.5 on one twice as strong.");
}

Rule MotionSettings::make_rule(const RuleContext& context) const {
  constexpr int fewest_pixels = 16;
  const Region& region = context.region;
  if (region.area() < fewest_pixels)
    throw UsageError(
        "{}: a region of {}x{} is too small to see motion in: give it {} pixels or more, "
        "or use a brightness rule",
        context.key, region.width, region.height, fewest_pixels);

  return {
      .measure = {.kind = MeasureKind::tile_sums, .region = region},
      .scorer = Scorer(MotionScorer{.region = region,
                                    .full_scale = static_cast<float>(context.layout.full_scale()),
                                    .sensitivity = static_cast<float>(sensitivity)}),
      .rearm_frames = std::max<std::int64_t>(4, config::seconds(0.05).frames(context.fps)),
      .flash_margin = static_cast<float>(0.2 / sensitivity),
      .explain = [](const Finding& finding) {
        if (finding.hits == 0)
          return fmt::format("the light jumped to {:.0f}% of its usual level", 100 * finding.gain);
        return fmt::format("{} tile{} of 8x8 pixels changed", finding.hits,
                           finding.hits == 1 ? "" : "s");
      }};
}

}  // namespace camtrig
