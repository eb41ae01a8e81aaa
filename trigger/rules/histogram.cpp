#include "trigger/rules/histogram.hpp"

namespace camtrig {

void HistogramSettings::declare(const config::Section& section) {
  section.add("bins", bins, config::integer(1, 65536), "Equal bins over 0 to 2^bits.");
  section.add("min_bins", min_bins, config::integer(1, 65536),
              "True when this many bins have left the background, or more.");
  section.add("direction", direction, config::choice<Direction>({"either", "up", "down"}),
              "Which way a bin's count must leave the background.");
  section.add("sigmas", sigmas, config::number(1, 1000, "standard deviations"),
              "A bin has left the background when it is this far from its learnt mean.");
  section.add("min_pixels", min_pixels, config::integer(1, max_frame_pixels),
              "The least change that counts, which is what an empty bin is judged by.");
}

Rule HistogramSettings::make_rule(const RuleContext& context) const {
  const int levels = 1 << context.layout.bits;
  if (bins > levels)
    throw config::refusal(context.key + ".bins", std::to_string(bins),
                          "{}-bit pixels have {} levels, so use at most that", context.layout.bits,
                          levels);
  if (min_bins > bins)
    throw config::refusal(context.key + ".min_bins", std::to_string(min_bins),
                          "there are only {} bins, so use at most that", bins);

  return {.measure = {.kind = MeasureKind::histogram,
                      .region = context.region,
                      .bins = static_cast<std::uint32_t>(bins)},
          .scorer = Scorer(HistogramScorer{
              .bins = bins,
              .min_bins = static_cast<std::uint32_t>(min_bins),
              .direction = direction,
              .sigmas = static_cast<float>(sigmas),
              // A region smaller than the floor could never leave its background.
              .min_pixels =
                  static_cast<float>(std::min<std::int64_t>(min_pixels, context.region.area()))}),
          .threshold = static_cast<float>(min_bins),
          .explain = [all = bins](const Finding& finding) {
            return fmt::format("{} of {} bins left the background", finding.hits, all);
          }};
}

}  // namespace camtrig
