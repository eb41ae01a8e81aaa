#include <algorithm>

#include <numeric>
#include <random>
#include <thread>

#include "../measure/reference.hpp"
#include "backends.hpp"
#include "trigger/cpu/cpu_analyser.hpp"
#include "trigger/rules/rule_settings.hpp"
#include "trigger/trigger.hpp"

namespace camtrig::test {
namespace {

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
      const auto most =
          std::min({end - sent_, std::int64_t{analyser.room()}, trigger_.frames_to_epoch_end()});
      if (std::ssize(outcome.reports) == sent_) hint(analyser);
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

RuleSettings::Kind pick_kind(const FrameLayout& layout, std::int64_t pixels) {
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

RuleSettings pick_rule(const FrameLayout& layout) {
  const Region region = pick_region(layout);
  std::vector<Region> ignored = pick_ignored(layout);
  const auto pixels = [&] { return unmasked_pixels(region, make_mask(region, ignored), region); };
  if (pixels() == 0) ignored.clear();
  return {"rule", pick_kind(layout, pixels()), true, region, ignored};
}

class AnalyserTest : public OnEachBackend {
 protected:
  /// Empty if this back end, however it is set up and fed, does exactly what one CPU thread does
  /// frame by frame, and counts what the plain reference counts.
  static std::string differences(const Case& given, int parallel, int max_batch, unsigned seed) {
    const bool raw = seed % 3 == 0;
    const Analysis analysis = given.analysis(raw);
    const std::int64_t frames = std::ssize(given.slots);
    const std::int64_t relearn_at = frames / 2 + seed % 5;
    const std::int64_t hand_over_at = frames - 1 - seed % 7;

    Feeder plain(given, analysis, 0);
    const auto one_thread = make_cpu_analyser(given.arena, analysis, 1, 1);
    plain.feed_until(*one_thread, relearn_at);
    plain.relearn(*one_thread);
    plain.feed_until(*one_thread, frames);

    const auto pinning = on_gpu() ? gpu::pin_arena(given.arena) : nullptr;
    const auto tested = on_gpu() ? gpu::make_analyser(given.arena, analysis, {parallel, max_batch})
                                 : make_cpu_analyser(given.arena, analysis, parallel, max_batch);
    Feeder varied(given, analysis, seed);
    varied.feed_until(*tested, relearn_at);
    varied.relearn(*tested);
    varied.feed_until(*tested, hand_over_at);
    const auto successor = make_cpu_analyser(given.arena, analysis, 1, max_batch);
    successor->restore(tested->checkpoint());
    varied.feed_until(*successor, frames);

    for (std::int64_t frame = 0; raw && frame < frames; frame += 9) {
      if (varied.outcome.reports[frame] != given.reference(given.slots[frame]))
        return fmt::format("sums of frame {}", frame);
    }
    if (varied.outcome.reports != plain.outcome.reports) return "reports";
    const auto [ours, theirs] =
        std::ranges::mismatch(varied.outcome.findings, plain.outcome.findings);
    if (ours != varied.outcome.findings.end())
      return fmt::format("finding {}: score {}, not {}", ours - varied.outcome.findings.begin(),
                         ours->score, theirs->score);
    return successor->checkpoint() == one_thread->checkpoint() ? "" : "backgrounds";
  }
};

TEST_P(AnalyserTest, NothingDependsOnBackEndBatchesOrStreams) {
  expect_property([] {
    const FrameLayout layout = pick_layout(*rc::gen::element(20, 70, 200));
    std::vector<RuleSettings> rules(pick(1, 4));
    std::ranges::generate(rules, [&] { return pick_rule(layout); });
    Random random(pick(0, 1 << 30));
    const Case given(layout, rules, pick(30, 70), random);
    RC_ASSERT(differences(given, pick(1, 6), pick(1, 16), random()) == "");
  });
}

TEST_P(AnalyserTest, LargeFramesThatAreCopiedAndSplitAgreeToo) {
  Random random(5);
  for (const auto& [layout, bins] : {std::pair{make_layout(1280, 1024, 8), 256},
                                     {make_layout(1501, 1403, 8, Packing::byte, 2), 64},
                                     {make_layout(1024, 1030, 16), 65536},
                                     {make_layout(1100, 1000, 12, Packing::lsb12), 4096}}) {
    const Case given(layout,
                     {{"m", MotionSettings{}},
                      {"h", HistogramSettings{.bins = bins}},
                      {"u", UniformitySettings{}},
                      {"l", LaserSettings{.threshold = 50}},
                      {"b", BrightnessSettings{.above = 60}, true, Region{3, 5, 1001, 990}}},
                     28, random);
    for (const unsigned seed : {2, 3})
      EXPECT_EQ(differences(given, 4, 6, seed), "") << layout.width;
  }
}

TEST_P(AnalyserTest, ARetunedOneDoesWhatANewOneWould) {
  Random random(7);
  const auto rules_with = [](int level, double sensitivity) -> std::vector<RuleSettings> {
    return {{"m", MotionSettings{.sensitivity = sensitivity}},
            {"b", BrightnessSettings{.above = level}, true, {}, {Region{3, 3, 9, 9}}},
            {"h", HistogramSettings{.sigmas = 4 / sensitivity}}};
  };
  const Case given(make_layout(100, 60, 8), rules_with(200, 1), 60, random);
  const std::vector<Rule> next = make_rules(rules_with(30, 3), given.layout, 100, "");
  ASSERT_TRUE(differ_only_in_limits(given.rules, next));
  const Analysis before = given.analysis(false);
  const Analysis after = analysis_for(given.layout, next);

  Feeder plain(given, before, 0);
  const auto first = make_cpu_analyser(given.arena, before, 1, 1);
  const auto second = make_cpu_analyser(given.arena, after, 1, 1);
  plain.feed_until(*first, 29);
  second->restore(first->checkpoint());
  plain.feed_until(*second, 60);

  const auto pinning = on_gpu() ? gpu::pin_arena(given.arena) : nullptr;
  const auto tested = on_gpu() ? gpu::make_analyser(given.arena, before, {3, 8})
                               : make_cpu_analyser(given.arena, before, 3, 8);
  Feeder varied(given, before, 1);
  varied.feed_until(*tested, 29);
  tested->expect_frame(true);
  tested->retune(after);
  varied.feed_until(*tested, 60);
  EXPECT_EQ(varied.outcome.findings, plain.outcome.findings);
}

TEST_P(AnalyserTest, TakesAsManyRulesAsAPlanHolds) {
  Random random(6);
  std::vector<RuleSettings> rules;
  for (int i = 0; i < max_measures; ++i) {
    rules.push_back({.name = "r", .region = Region{i, 2 * i, 90, 50}});
    if (i % 2 == 1) rules.back().kind.emplace<HistogramSettings>().bins = 256;
  }
  EXPECT_EQ(differences(Case(make_layout(128, 128, 8), rules, 40, random), 3, 8, 1), "");
}

CAMTRIG_ON_EACH_BACKEND(AnalyserTest);

}  // namespace
}  // namespace camtrig::test
