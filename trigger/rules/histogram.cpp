#include "trigger/rules/histogram.hpp"

namespace camtrig {
namespace {

class HistogramJudge final : public Judge {
 public:
  explicit HistogramJudge(int bins) : bins_(bins) {}

  void judge(const Hearing& /*hearing*/, Verdict& /*verdict*/) override {}
  std::string explain(const Verdict& verdict) const override {
    return fmt::format("{} of {} bins left the background", verdict.finding.hits, bins_);
  }

 private:
  int bins_;
};

}  // namespace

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
  section.add(
      "levels", levels,
      config::list(config::integer(0, 65535), "[lowest, highest] in the camera's grey levels", 2),
      "Only bins that hold some of these levels count. Default: all.");
}

Rule HistogramSettings::make_rule(const RuleContext& context) const {
  const int bits = context.layout.bits;
  if (bins > 1 << bits)
    throw config::refusal(context.key + ".bins", std::to_string(bins),
                          "{}-bit pixels have {} levels, so use at most that", bits, 1 << bits);
  const std::vector<int> range = levels.value_or(std::vector{0, (1 << bits) - 1});
  if (range[0] > range[1] || range[1] >= 1 << bits)
    throw config::refusal(context.key + ".levels", fmt::format("[{}, {}]", range[0], range[1]),
                          "give the lower first, and both from 0 to {}", (1 << bits) - 1);
  const Range judged{static_cast<int>(bin_of(range[0], bins, bits)),
                     static_cast<int>(bin_of(range[1], bins, bits)) + 1};
  const int judged_bins = judged.end - judged.begin;
  if (min_bins > judged_bins)
    throw config::refusal(context.key + ".min_bins", std::to_string(min_bins),
                          "there are only {} bins, so use at most that", judged_bins);

  const HistogramScorer scorer{
      .bins = bins,
      .judged = judged,
      .min_bins = static_cast<std::uint32_t>(min_bins),
      .direction = direction,
      .sigmas = static_cast<float>(sigmas),
      // A region smaller than the floor could never leave its background.
      .min_pixels = static_cast<float>(std::min<std::int64_t>(min_pixels, context.pixels()))};
  return {.work = {{{.kind = MeasureKind::histogram,
                     .region = context.region,
                     .bins = static_cast<std::uint32_t>(bins)},
                    Scorer(scorer)}},
          .make_judge = [=](const Rule&) { return std::make_unique<HistogramJudge>(judged_bins); },
          .learns = true,
          .threshold = static_cast<float>(min_bins)};
}

}  // namespace camtrig
