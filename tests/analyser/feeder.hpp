#pragma once

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "../measure/reference.hpp"
#include "trigger/rules/rule_settings.hpp"
#include "trigger/trigger.hpp"

namespace camtrig::test {

using Random = std::mt19937;

/// Frames in an arena, and rules for them.
struct Case {
  FrameLayout layout;
  std::vector<Rule> rules;
  std::vector<std::vector<Region>> ignored;
  Arena arena;
  std::vector<Slot> slots;  ///< In frame order.

  Case(const FrameLayout& shape, const std::vector<RuleSettings>& settings, int frames,
       Random& random)
      : layout(shape),
        rules(make_rules(settings, shape, 100, "")),
        arena(shape, frames),
        slots(frames) {
    // Runs of neighbouring slots, as recordings leave them.
    std::iota(slots.begin(), slots.end(), 0);
    for (int cuts = random() % 8; cuts > 0; --cuts) {
      const auto first = slots.begin() + random() % frames;
      std::rotate(first, first + random() % (slots.end() - first), slots.end());
    }
    paint(random);
    for (const RuleSettings& rule : settings) ignored.push_back(rule.ignore);
  }

  /// A still picture with a little noise, and now and then a patch or a flat frame.
  void paint(Random& random) const {
    std::vector<std::byte> picture(layout.bytes());
    const unsigned mask = random() % 2 == 0 ? 0xFF : 0x43;
    std::ranges::generate(picture, [&] { return std::byte(random() & mask); });
    for (const Slot slot : slots) {
      std::byte* frame = arena[slot];
      std::ranges::copy(picture, frame);
      for (std::size_t i = random() % 7; i < picture.size(); i += 2 + random() % 16)
        frame[i & ~1U] ^= std::byte{1};
      const std::size_t start = random() % picture.size();
      if (random() % 24 == 0)
        std::fill_n(frame + start, std::min(picture.size() - start, 9 * layout.stride),
                    std::byte(random()));
      if (random() % 64 == 0) std::fill_n(frame, picture.size(), std::byte(random()));
    }
  }

  /// With `raw`, each rule reports its sums instead of scoring them.
  Analysis analysis(bool raw) const {
    std::vector<Rule> used = rules;
    for (Rule& rule : used)
      if (raw) rule.work->scorer = Scorer(SumsReporter{rule.work->measure.size()});
    return analysis_for(layout, used);
  }

  std::vector<std::uint32_t> reference(Slot slot) const {
    std::vector<std::uint32_t> all;
    for (std::size_t i = 0; i < rules.size(); ++i)
      std::ranges::copy(reference_sums(layout, rules[i].work->measure, ignored[i], arena[slot]),
                        std::back_inserter(all));
    return all;
  }
};

struct Outcome {
  std::vector<Finding> findings;
  std::vector<std::vector<std::uint32_t>> reports;
};

/// Feeds frames to analysers in batches of random sizes.
class Feeder {
 public:
  Feeder(const Case& given, const Analysis& analysis, unsigned seed)
      : case_(given),
        report_size_(analysis.report_size),
        trigger_(given.rules, {8, 12}),
        random_(seed) {}

  void feed_until(Analyser& analyser, std::int64_t end) {
    while (std::ssize(outcome.reports) < end) {
      if (std::ssize(outcome.reports) == sent_) hint(analyser);
      const auto most =
          std::min({end - sent_, std::int64_t{analyser.room()}, trigger_.frames_to_epoch_end()});
      if (most > 0) {
        const int frames = random_() % 3 == 0 ? 1 : 1 + random_() % most;
        analyser.submit(std::span(case_.slots).subspan(sent_, frames), trigger_.schedule(frames));
        sent_ += frames;
      }
      // Sometimes the next batch finds the analyser idle, and sometimes busy.
      const bool drain = random_() % 3 == 0;
      do collect(analyser);
      while (drain && std::ssize(outcome.reports) < sent_);
    }
  }

  void relearn(Analyser& analyser) { analyser.submit({}, trigger_.relearn()); }

  Outcome outcome;

 private:
  /// Right, wrong or stale: a GPU tires of waiting for a frame after some milliseconds.
  void hint(Analyser& analyser) {
    for (int hints = random_() % 4; hints > 0; --hints) analyser.expect_frame(random_() % 4 != 0);
    if (random_() % 64 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }

  void collect(Analyser& analyser) {
    const std::optional<Results> results = analyser.collect();
    if (!results) return;
    std::copy_n(results->findings, results->frames * case_.rules.size(),
                std::back_inserter(outcome.findings));
    for (int frame = 0; frame < results->frames; ++frame)
      outcome.reports.emplace_back(results->reports + frame * report_size_,
                                   results->reports + (frame + 1) * report_size_);
  }

  const Case& case_;
  int report_size_;
  Trigger trigger_;
  Random random_;
  std::int64_t sent_ = 0;
};

inline RuleSettings::Kind pick_kind(const FrameLayout& layout, std::int64_t pixels) {
  const int top = static_cast<int>(layout.full_scale());
  const int kind = pick(0, 6);
  if (kind >= 5 && pixels >= 16) return MotionSettings{};
  if (kind == 0) return BrightnessSettings{.above = pick(0, top - 1), .relative = pick(0, 1) == 1};
  if (kind == 1) return BrightnessSettings{.below = pick(1, top), .relative = pick(0, 1) == 1};
  if (kind == 2) return UniformitySettings{};
  if (kind == 3)
    return LaserSettings{
        .orientation = static_cast<LaserSettings::Orientation>(pick(0, 1)),
        .threshold = pick(0, 1) == 0 ? std::nullopt : std::optional(pick(0, top - 1)),
        .run = static_cast<RunChoice>(pick(0, 2))};
  const int bins = *rc::gen::element(64, 256, top + 1, pick(1, top + 1));
  return HistogramSettings{.bins = bins, .direction = static_cast<Direction>(pick(0, 2))};
}

inline RuleSettings pick_rule(const FrameLayout& layout) {
  const Region region = pick_region(layout);
  std::vector<Region> ignored = pick_ignored(layout);
  const auto pixels = [&] { return unmasked_pixels(region, make_mask(region, ignored), region); };
  if (pixels() == 0) ignored.clear();
  return {"rule", pick_kind(layout, pixels()), true, region, ignored};
}

}  // namespace camtrig::test
