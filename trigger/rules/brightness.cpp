#include "trigger/rules/brightness.hpp"

namespace camtrig {

void BrightnessSettings::declare(const config::Section& section) {
  const auto level = config::integer(0, 65535, "the camera's grey levels");
  section.add("above", above, level, "Count the pixels brighter than this. Give this or `below`.");
  section.add("below", below, level, "Count the pixels darker than this.");
  section.add("min_pixels", min_pixels, config::integer(1, max_frame_pixels),
              "True when this many pixels are counted, or more.");
}

Rule BrightnessSettings::make_rule(const RuleContext& context) const {
  const int top = static_cast<int>(context.layout.full_scale());
  if (above.has_value() == below.has_value())
    throw UsageError("{0} needs one of {0}.above and {0}.below{1}", context.key,
                     above ? ", not both: make two rules of it" : ", such as above = 200");
  const std::string side = above ? "above" : "below";
  const int level = above ? *above : *below;
  const int lowest = above ? 0 : 1;
  if (level < lowest || level >= top + lowest)
    throw config::refusal(context.key + "." + side, std::to_string(level),
                          "{}-bit pixels run from 0 to {}, so use {} to {}", context.layout.bits,
                          top, lowest, top + lowest - 1);
  if (min_pixels > context.region.area())
    throw config::refusal(context.key + ".min_pixels", std::to_string(min_pixels),
                          "the region has only {} pixels, so use at most that",
                          context.region.area());

  return {.measure = {.kind = MeasureKind::level_count,
                      .region = context.region,
                      .low = static_cast<std::uint32_t>(above ? level + 1 : 0),
                      .high = static_cast<std::uint32_t>(above ? top : level - 1)},
          .scorer = Scorer(BrightnessScorer{static_cast<std::uint32_t>(min_pixels)}),
          .learns = false,
          .threshold = static_cast<float>(min_pixels),
          .explain = [=](const Finding& finding) {
            return fmt::format("{} pixels {} {}", finding.hits, side, level);
          }};
}

}  // namespace camtrig
