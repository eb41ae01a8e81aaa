#include "pipeline/takeover.hpp"

#include <cstring>
#include <deque>

#include "backends.hpp"
#include "feeder.hpp"
#include "trigger/cpu/cpu_analyser.hpp"

namespace camtrig::test {
namespace {

/// A CPU analyser that answers as a card does: several batches behind, and when it pleases.
class PretendCard final : public FallibleAnalyser {
 public:
  PretendCard(const Arena& arena, const Analysis& analysis, int max_batch)
      : cpu_(make_cpu_analyser(arena, analysis, 1, max_batch)),
        rules_(analysis.scorers.size()),
        report_size_(analysis.report_size) {}

  int room() const override { return waiting_.size() < 4 ? cpu_->room() : 0; }
  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    cpu_->submit(slots, marks);
    if (const auto done = cpu_->collect())
      waiting_.push_back({done->frames,
                          {done->findings, done->findings + done->frames * rules_},
                          {done->reports, done->reports + done->frames * report_size_}});
  }
  std::optional<Results> collect() override {
    if (waiting_.empty() || random_() % 3 != 0) return std::nullopt;
    shown_ = std::move(waiting_.front());
    waiting_.pop_front();
    return Results{shown_.frames, shown_.findings.data(), shown_.reports.data()};
  }
  void retune(const Analysis& next) override { cpu_->retune(next); }
  std::vector<std::byte> background(std::size_t rule) override { return cpu_->background(rule); }
  Checkpoint checkpoint() override { return cpu_->checkpoint(); }
  void restore(const Checkpoint& checkpoint) override { cpu_->restore(checkpoint); }
  void start_backup() override {
    RC_ASSERT(!arriving_);
    arriving_ = checkpoint();
  }
  bool finish_backup() override {
    if (random_() % 4 != 0) return false;
    last_ = std::exchange(arriving_, std::nullopt).value();
    return true;
  }
  Checkpoint last_backup() const override { return last_; }

 private:
  struct Batch {
    int frames = 0;
    std::vector<Finding> findings;
    std::vector<std::uint32_t> reports;
  };

  std::unique_ptr<Analyser> cpu_;
  std::size_t rules_;
  int report_size_;
  Random random_;
  std::deque<Batch> waiting_;
  Batch shown_;
  std::optional<Checkpoint> arriving_;
  Checkpoint last_;
};

/// Fails for good at one of its calls. Polls that find nothing are not counted.
class Doomed final : public FallibleAnalyser {
 public:
  Doomed(std::unique_ptr<FallibleAnalyser> card, int calls)
      : card_(std::move(card)), left_(calls) {}

  int room() const override { return card_->room(); }
  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    use().submit(slots, marks);
  }
  std::optional<Results> collect() override {
    const auto results = card_->collect();
    if (results) use();
    return results;
  }
  void expect_frame(bool soon) override { use().expect_frame(soon); }
  void retune(const Analysis& next) override { use().retune(next); }
  std::vector<std::byte> background(std::size_t rule) override { return use().background(rule); }
  Checkpoint checkpoint() override { return use().checkpoint(); }
  void restore(const Checkpoint& checkpoint) override { use().restore(checkpoint); }
  void start_backup() override { use().start_backup(); }
  bool finish_backup() override {
    return left_ > 0 ? card_->finish_backup() : use().finish_backup();
  }
  Checkpoint last_backup() const override { return card_->last_backup(); }

 private:
  FallibleAnalyser& use() {
    if (--left_ < 0) throw Error("it fell off the bus");
    return *card_;
  }

  std::unique_ptr<FallibleAnalyser> card_;
  int left_;
};

class TakeoverTest : public OnEachBackend {};

TEST_P(TakeoverTest, TheFindingsAreTheSameWheneverTheCardFails) {
  int takeovers = 0;
  expect_property([&] {
    const FrameLayout layout = pick_layout(*rc::gen::element(20, 70));
    std::vector<RuleSettings> rules(pick(1, 3));
    std::ranges::generate(rules, [&] { return pick_rule(layout); });
    rules.push_back({"tuned", BrightnessSettings{.above = 0}});
    Random random(pick(0, 1 << 30));
    const int frames = 80;
    const Case given(layout, rules, frames, random);
    const Analysis analysis = given.analysis(false);
    rules.back().kind.emplace<BrightnessSettings>().above =
        static_cast<int>(layout.full_scale()) - 1;
    const Analysis retuned = analysis_for(layout, make_rules(rules, layout, 100, ""));
    const int hand_over_at = pick(0, 20);
    const int relearn_at = pick(21, 50);
    const int retune_at = pick(50, frames);
    const auto cpu = [&](int max_batch) {
      return make_cpu_analyser(given.arena, analysis, 1, max_batch);
    };

    Feeder plain(given, analysis, 0);
    const auto sound = cpu(1);
    plain.feed_until(*sound, relearn_at);
    plain.relearn(*sound);
    plain.feed_until(*sound, retune_at);
    sound->retune(retuned);
    plain.feed_until(*sound, frames);

    const auto pinning = on_gpu() ? gpu::pin_arena(given.arena) : nullptr;
    const int max_batch = pick(1, 16);
    auto card = on_gpu() ? gpu::make_analyser(given.arena, analysis, {pick(1, 4), max_batch})
                         : std::make_unique<PretendCard>(given.arena, analysis, max_batch);
    const int kept = pick(1, 30);
    Feeder varied(given, analysis, random());
    const auto tested = with_takeover(
        std::make_unique<Doomed>(std::move(card), pick(0, 120)), kept,
        [&, batch = pick(1, 16)](const std::string& /*error*/) {
          ++takeovers;
          // The camera has long reused the slots of frames that were not to be kept.
          for (int frame = 0; frame < std::ssize(varied.outcome.reports) - kept; ++frame)
            std::memset(given.arena[given.slots[frame]], 0x55, layout.bytes());
          return cpu(batch);
        });
    const auto earlier = cpu(4);
    varied.feed_until(*earlier, hand_over_at);
    if (hand_over_at > 0) tested->restore(earlier->checkpoint());
    varied.feed_until(*tested, relearn_at);
    varied.relearn(*tested);
    varied.feed_until(*tested, retune_at);
    tested->retune(retuned);
    varied.feed_until(*tested, frames);

    RC_ASSERT(varied.outcome.findings == plain.outcome.findings);
    RC_ASSERT(varied.outcome.reports == plain.outcome.reports);
    RC_ASSERT(tested->background(0) == sound->checkpoint()[0]);
    RC_ASSERT(tested->checkpoint() == sound->checkpoint());
  });
  EXPECT_GT(takeovers, 20);
}

CAMTRIG_ON_EACH_BACKEND(TakeoverTest);

}  // namespace
}  // namespace camtrig::test
