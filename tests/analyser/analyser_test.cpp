#include "backends.hpp"
#include "feeder.hpp"
#include "trigger/cpu/cpu_analyser.hpp"

namespace camtrig::test {
namespace {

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

TEST_P(AnalyserTest, ACameraThatFillsTheLinkLeavesAnotherItsTurn) {
  if (!on_gpu()) GTEST_SKIP() << "there is no link to share";
  const FrameLayout layout = make_layout(1024, 1024, 8);
  const Analysis analysis =
      analysis_for(layout, make_rules({{"b", BrightnessSettings{.above = 9}}}, layout, 100, ""));
  std::vector<Slot> slots(32);
  std::iota(slots.begin(), slots.end(), 0);
  const Arena arena(layout, slots.size());
  const auto pinning = gpu::pin_arena(arena);
  const auto finishes_a_batch = [&](Analyser& analyser) {
    while (analyser.room() > 0)
      analyser.submit(std::span(slots).first(std::min<std::size_t>(analyser.room(), slots.size())),
                      {});
    return analyser.collect().has_value();
  };
  const auto busy = gpu::make_analyser(arena, analysis, {});
  const auto other = gpu::make_analyser(arena, analysis, {});
  int busy_batches = 0;
  for (int others = 0; others < 10 && busy_batches < 1000;) {
    busy_batches += finishes_a_batch(*busy);
    others += finishes_a_batch(*other);
  }
  EXPECT_LT(busy_batches, 40);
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
