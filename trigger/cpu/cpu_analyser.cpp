#include "trigger/cpu/cpu_analyser.hpp"

#include <algorithm>
#include <utility>

#include "trigger/cpu/measurer.hpp"
#include "trigger/cpu/scoring.hpp"
#include "trigger/cpu/worker_pool.hpp"
#include "trigger/cpu/worksheet.hpp"

namespace camtrig {
namespace {

/// Less work than this is not worth another thread.
constexpr std::int64_t pixels_per_share = 1 << 18;
/// The background of so many pixels stays in the second-level cache over a batch.
constexpr std::int64_t max_band_pixels = 1 << 20;
/// So many cells' running totals stay in the first-level cache over a batch.
constexpr int cells_per_piece = 512;
/// No verdict is given, and no slot freed, until the whole batch is done.
constexpr std::int64_t max_batch_pixels = 1 << 26;

int bands_for(const Plan& plan, int threads) {
  const std::int64_t pixels = plan.bounds.area();
  // Adding up the bands' counters must stay a small part of the work.
  const std::int64_t least_pixels = std::max(pixels_per_share, std::int64_t{64} * plan.counters);
  const std::int64_t wanted = std::max<std::int64_t>(threads, pixels / max_band_pixels);
  return static_cast<int>(std::clamp<std::int64_t>(pixels / least_pixels, 1, wanted));
}

/// Those of a rule's pieces that fall to one part of a loop. Rules with few take turns.
Range pieces_for(int part, int parts, int rule, int pieces) {
  return piece_of(pieces, pieces < parts ? (part + rule) % parts : part, parts);
}

/// Cuts frames into bands of rows. A thread measures, scores and learns the same bands in every
/// batch, so a band's sums and background seldom move from one core to another.
class CpuAnalyser final : public Analyser {
 public:
  CpuAnalyser(const Arena& arena, Analysis analysis, int threads, int max_batch)
      : arena_(arena),
        analysis_(std::move(analysis)),
        rules_(static_cast<int>(analysis_.scorers.size())),
        bands_(bands_for(plan(), threads)),
        sheet_(analysis_, bands_,
               std::clamp<int>(max_batch_pixels / plan().layout.whole().area(), 1, max_batch)),
        pool_(threads) {
    for (const Scorer& scorer : analysis_.scorers)
      backgrounds_.emplace_back(scorer.background_bytes());
    attach();
    for (int seat = 0; seat < threads_for(sheet_.room()); ++seat) measurers_.emplace_back(plan());
  }

  int room() const override { return uncollected_ == 0 ? sheet_.room() : 0; }

  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    catch_up(marks.primes != 0);
    uncollected_ = static_cast<int>(slots.size());
    sheet_.begin_batch(uncollected_);
    threads_ = threads_for(uncollected_);
    measure(slots);
    marks.passes_before([&](const LearningPass& pass) { learn(pass, sheet_.batch_lesson()); });
    score(slots);
    // The verdicts do not wait for learning.
    unlearnt_ = marks;
  }

  void expect_frame(bool soon) override {
    if (!soon) pool_.rest();
  }

  std::optional<Results> collect() override {
    if (uncollected_ == 0) {
      catch_up(false);
      return std::nullopt;
    }
    return Results{std::exchange(uncollected_, 0), sheet_.findings(0, 0), sheet_.report(0)};
  }

  void retune(const Analysis& next) override {
    catch_up(true);
    const Plan old = std::exchange(analysis_.plan, next.plan);
    analysis_.scorers = next.scorers;
    attach();
    if (plan().table == old.table) return;
    for (Measurer& measurer : measurers_) measurer = Measurer(plan());
  }

  Checkpoint checkpoint() override {
    catch_up(true);
    return backgrounds_;
  }

  std::vector<std::byte> background(std::size_t rule) override {
    catch_up(true);
    return rule < backgrounds_.size() ? backgrounds_[rule] : std::vector<std::byte>();
  }

  void restore(const Checkpoint& checkpoint) override {
    catch_up(true);
    for (int rule = 0; rule < rules_; ++rule)
      std::ranges::copy(checkpoint[rule], backgrounds_[rule].begin());
  }

 private:
  void attach() {
    for (int rule = 0; rule < rules_; ++rule)
      analysis_.attach(rule, backgrounds_[rule].data(),
                       analysis_.masks[rule].empty() ? nullptr : analysis_.masks[rule].data());
  }

  const Plan& plan() const { return analysis_.plan; }

  /// Among how many threads the work on so many frames is worth sharing.
  int threads_for(int frames) const {
    return static_cast<int>(std::clamp<std::int64_t>(
        frames * plan().bounds.area() / pixels_per_share, 1, pool_.workers()));
  }

  /// Calls `body(band, frame, seat)`, going through all the frames of one band before the next.
  template <class Body>
  void for_each_band(int frames, Body body) {
    pool_.run(bands_ * frames, threads_,
              [&](int item, int seat) { body(item / frames, item % frames, seat); });
  }

  void measure(std::span<const Slot> slots) {
    const int frames = static_cast<int>(slots.size());
    const Region tiles = tiles_under(plan().bounds);
    const auto pixel_row = [&](int row) {
      return std::min((tiles.y + row) * tile_side, plan().layout.height);
    };
    for_each_band(frames, [&](int band, int frame, int seat) {
      const Range rows = piece_of(tiles.height, band, bands_);
      std::fill_n(sheet_.counters(band, frame), plan().counters, 0);
      measurers_[seat].measure(arena_[slots[frame]], pixel_row(rows.begin), pixel_row(rows.end),
                               sheet_.counters(band, frame), sheet_.sums(frame));
    });
    if (bands_ == 1 || plan().counters == 0) return;
    pool_.run(frames, threads_, [&](int frame, int /*seat*/) {
      const std::span total(sheet_.sums(frame), plan().counters);
      for (int band = 1; band < bands_; ++band)
        std::ranges::transform(total, std::span(sheet_.counters(band, frame), total.size()),
                               total.begin(), Add{});
    });
  }

  void score(std::span<const Slot> slots) {
    const int frames = static_cast<int>(slots.size());
    for_each_band(frames, [&](int band, int frame, int /*seat*/) {
      const Evidence evidence{sheet_.sums(frame), arena_[slots[frame]], sheet_.report(frame),
                              plan().layout};
      for (int rule = 0; rule < rules_; ++rule)
        sheet_.findings(band, frame)[rule] = score_band(band, rule, evidence);
    });
    for (int band = 1; band < bands_; ++band)
      std::transform(sheet_.findings(0, 0), sheet_.findings(0, frames), sheet_.findings(band, 0),
                     sheet_.findings(0, 0), MergeFindings{});
  }

  Finding score_band(int band, int rule, const Evidence& evidence) const {
    const Scorer& scorer = analysis_.scorers[rule];
    // Each piece works out the frame's light again, so a small region is left whole.
    const int pieces = static_cast<int>(std::clamp<std::int64_t>(
        plan().table[rule].region.area() / pixels_per_share, 1, std::min(bands_, scorer.parts())));
    const Range mine = pieces_for(band, bands_, rule, pieces);
    return mine.begin < mine.end ? score_on_cpu(scorer, evidence, mine.begin, pieces) : Finding{};
  }

  /// Unless it is to learn from `all` frames, a few may wait for more.
  void catch_up(bool all) {
    const EpochMarks marks = std::exchange(unlearnt_, {});
    const Lesson lesson = sheet_.take_lesson(all || marks.ends_an_epoch());
    marks.passes_after(lesson.frames, [&](const LearningPass& pass) { learn(pass, lesson); });
  }

  void learn(const LearningPass& pass, const Lesson& first_rules) {
    // Several parts a thread let the quick ones help the slow.
    const int parts = threads_ == 1 ? 1 : 4 * threads_;
    pool_.run(parts, threads_, [&](int part, int /*seat*/) {
      Lesson lesson = first_rules;
      for (int rule = 0; rule < rules_; ++rule, ++lesson.first_finding) {
        const Scorer& scorer = analysis_.scorers[rule];
        if (!pass.includes(rule) || scorer.cells() == 0) continue;
        const int pieces =
            pass.step == Scorer::Step::summarise ? 1 : scorer.cells() / cells_per_piece + 1;
        const Range mine = pieces_for(part, parts, rule, pieces);
        for (int piece = mine.begin; piece < mine.end; ++piece)
          learn_on_cpu(scorer, pass.step, lesson, pass.ends[rule], piece, pieces);
      }
    });
  }

  const Arena& arena_;
  Analysis analysis_;
  int rules_;
  int bands_;
  Worksheet sheet_;
  int threads_ = 1;  ///< For the latest batch.
  int uncollected_ = 0;
  EpochMarks unlearnt_;
  Checkpoint backgrounds_;
  std::vector<Measurer> measurers_;  ///< One for each seat of the pool.
  WorkerPool pool_;
};

}  // namespace

std::unique_ptr<Analyser> make_cpu_analyser(const Arena& arena, const Analysis& analysis,
                                            int threads, int max_batch) {
  return std::make_unique<CpuAnalyser>(arena, analysis, threads, max_batch);
}

}  // namespace camtrig
