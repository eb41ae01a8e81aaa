#include "trigger/rules/brightness.hpp"

namespace camtrig {
namespace {

class BrightnessJudge final : public Judge {
 public:
  BrightnessJudge(std::uint32_t min_pixels, std::string condition)
      : min_pixels_(min_pixels), condition_(std::move(condition)) {}

  void judge(const Hearing& /*hearing*/, Verdict& verdict) override {
    verdict.finding.score = as_float(verdict.finding.hits);
    verdict.finding.is_true = verdict.finding.hits >= min_pixels_;
  }

  std::string explain(const Verdict& verdict) const override {
    return fmt::format("{} pixel{} {}", verdict.finding.hits, verdict.finding.hits == 1 ? "" : "s",
                       condition_);
  }

 private:
  std::uint32_t min_pixels_;
  std::string condition_;
};

Rule::Work count_past_level(const RuleContext& context, bool upward, std::uint32_t level) {
  return {{.kind = MeasureKind::tile_counts,
           .region = context.region,
           .low = upward ? level + 1 : 0,
           .high = upward ? context.layout.full_scale() : level - 1},
          Scorer(BrightnessScorer{context.region})};
}

/// Measuring knows no background, so the level is applied to a histogram afterwards.
Rule::Work count_past_background(const RuleContext& context, bool upward, int margin,
                                 std::uint32_t min_pixels) {
  const int bin_bits = std::min(context.layout.bits, 12);
  const int bins = 1 << bin_bits;
  return {{.kind = MeasureKind::histogram,
           .region = context.region,
           .bins = static_cast<std::uint32_t>(bins)},
          Scorer(RelativeBrightnessScorer{bins, upward, margin >> (context.layout.bits - bin_bits),
                                          min_pixels})};
}

}  // namespace

void BrightnessSettings::declare(const config::Section& section) {
  const auto level = config::integer(0, 65535, "the camera's grey levels");
  section.add("above", above, level, "Count the pixels brighter than this. Give this or `below`.");
  section.add("below", below, level, "Count the pixels darker than this.");
  section.add("min_pixels", min_pixels, config::integer(1, max_frame_pixels),
              "True when this many pixels are counted, or more.");
  section.add("relative", relative, config::flag(),
              "Whether `above` counts from the background's brightest level, and `below` down from "
              "its darkest, which follow slow changes of light.");
}

Rule BrightnessSettings::make_rule(const RuleContext& context) const {
  if (above.has_value() == below.has_value())
    throw UsageError("{0} needs one of {0}.above and {0}.below{1}", context.key,
                     above ? ", not both: make two rules of it" : ", such as above = 200");
  const bool upward = above.has_value();
  const std::string side = upward ? "above" : "below";
  const int level = upward ? *above : *below;
  const int top = static_cast<int>(context.layout.full_scale());
  const int lowest = upward || relative ? 0 : 1;
  if (level < lowest || level >= top + lowest)
    throw config::refusal(context.key + "." + side, std::to_string(level),
                          "{}-bit pixels run from 0 to {}, so use {} to {}", context.layout.bits,
                          top, lowest, top + lowest - 1);
  if (min_pixels > context.pixels())
    throw config::refusal(context.key + ".min_pixels", std::to_string(min_pixels),
                          "the region has only {} pixels, so use at most that", context.pixels());

  const std::string condition = relative
                                    ? fmt::format("over {} levels {} the background", level, side)
                                    : fmt::format("{} {}", side, level);
  return {.work = relative ? count_past_background(context, upward, level, min_pixels)
                           : count_past_level(context, upward, level),
          .make_judge =
              [pixels = min_pixels, condition](const Rule&) {
                return std::make_unique<BrightnessJudge>(pixels, condition);
              },
          .learns = relative,
          .basis = side,
          .threshold = static_cast<float>(min_pixels)};
}

}  // namespace camtrig
