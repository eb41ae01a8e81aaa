#include "trigger/rules/motion.hpp"

#include "trigger/rules/flash_watch.hpp"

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

class MotionJudge final : public Judge {
 public:
  MotionJudge(const MotionSettings& settings, const Rule& rule, double fps)
      : settings_(settings),
        region_(rule.region),
        hold_length_(8 * rule.rearm_frames),
        // Mains flicker is slower than this, and a flash faster.
        creep_(static_cast<float>(std::min(0.02, 200 / fps))) {}

  void judge(const Hearing& hearing, Verdict& verdict) override {
    constexpr float holding_score = 0.7F;
    constexpr double flash_margin = 0.19;
    Finding& finding = verdict.finding;
    if (finding.is_true != 0) {
      finding.is_true = has_size(finding, settings_, region_);
      hold_frames_ = hold_length_;
    } else if (hold_frames_ > 0) {
      --hold_frames_;
      finding.is_true = verdict.run_start && finding.score >= holding_score;
    }
    const auto flash = static_cast<float>(flash_.excess(finding.gain, creep_) *
                                          settings_.sensitivity / flash_margin);
    if (verdict.judged && !settings_.max_size)
      finding = MergeFindings{}(finding, {.score = flash, .is_true = flash >= 1});
    flash_.note(finding.is_true != 0, hearing.epoch_end);
  }

  std::string explain(const Verdict& verdict) const override {
    const Finding& finding = verdict.finding;
    if (finding.hits == 0)
      return fmt::format("the light jumped to {:.0f}% of its usual level", 100 * finding.gain);
    return fmt::format("{} tile{} of 8x8 pixels changed", finding.hits,
                       finding.hits == 1 ? "" : "s");
  }

  void relearn() override { flash_.note(false, EpochEnd::abandoned); }

  void inherit(const Judge& old) override {
    const auto& before = dynamic_cast<const MotionJudge&>(old);
    flash_ = before.flash_;
    hold_frames_ = before.hold_frames_;
  }

 private:
  MotionSettings settings_;
  Region region_;
  std::int64_t hold_length_;
  float creep_;
  FlashWatch flash_;
  std::int64_t hold_frames_ = 0;  ///< For how many more a lower score keeps a run going.
};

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
  if (context.pixels() < fewest_pixels)
    throw UsageError(
        "{}: a region of {} pixels is too small to see motion in: give it {} pixels or more, "
        "or use a brightness rule",
        context.key, context.pixels(), fewest_pixels);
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
  const MotionScorer scorer{.setup = {region, full_scale, saturates_from, rearm_frames},
                            .sensitivity = static_cast<float>(sensitivity)};
  return {.work = {{{.kind = MeasureKind::tile_sums, .region = region}, Scorer(scorer)}},
          .make_judge =
              [settings = *this, fps = context.fps](const Rule& rule) {
                return std::make_unique<MotionJudge>(settings, rule, fps);
              },
          .learns = true,
          .rearm_frames = rearm_frames};
}

}  // namespace camtrig
