#include "trigger/cpu/cpu_analyser.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "trigger/cpu/measurer.hpp"
#include "trigger/cpu/scoring.hpp"
#include "trigger/cpu/worker_pool.hpp"

namespace camtrig {
namespace {

/// Less work than this is done before another thread has woken.
constexpr std::int64_t pixels_per_share = 1 << 19;
/// So many cells' running totals stay in the first-level cache over a batch.
constexpr int cells_per_piece = 512;
constexpr int max_batch_sums = 1 << 21;
/// No verdict is given, and no slot freed, until the whole batch is done.
constexpr std::int64_t max_batch_pixels = 1 << 26;

class CpuAnalyser final : public Analyser {
 public:
  CpuAnalyser(const Arena& arena, Analysis analysis, int threads, int max_batch)
      : arena_(arena),
        analysis_(std::move(analysis)),
        rules_(static_cast<int>(analysis_.scorers.size())),
        // An odd number of cache lines a frame keeps a cell's sums out of each other's cache sets.
        stride_(((plan().size + 15) / 16 | 1) * 16),
        max_batch_(std::clamp<int>(
            std::min<std::int64_t>(max_batch_sums / (stride_ + analysis_.report_size),
                                   max_batch_pixels / plan().layout.whole().area()),
            1, max_batch)),
        sums_(stride_ * max_batch_),
        findings_(rules_ * max_batch_),
        reports_(analysis_.report_size * max_batch_),
        band_findings_(threads),
        pool_(threads) {
    for (const Scorer& scorer : analysis_.scorers)
      backgrounds_.emplace_back(scorer.background_bytes());
    attach();
    for (int worker = 0; worker < threads; ++worker)
      workers_.push_back({Measurer(plan()), std::vector<std::uint32_t>(plan().counters)});
  }

  int room() const override { return uncollected_ == 0 ? max_batch_ : 0; }

  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    catch_up();
    const int frames = uncollected_ = static_cast<int>(slots.size());
    const auto run_pass = [&](const LearningPass& pass) { learn(pass, frames); };
    if (marks.primes != 0 || frames < shares(frames)) {
      for (int frame = 0; frame < frames; ++frame) {
        measure_in_bands(slots[frame], frame);
        if (frame == 0) marks.passes_before(run_pass);
        score_in_bands(slots[frame], frame);
      }
    } else {
      analyse_whole_frames(slots);
    }
    // The verdicts do not wait for learning.
    unlearnt_ = {marks, frames};
  }

  std::optional<Results> collect() override {
    if (uncollected_ == 0) {
      catch_up();
      return std::nullopt;
    }
    return Results{std::exchange(uncollected_, 0), findings_.data(), reports_.data()};
  }

  void retune(const Analysis& next) override {
    catch_up();
    const Plan old = std::exchange(analysis_.plan, next.plan);
    analysis_.scorers = next.scorers;
    attach();
    if (plan().table == old.table) return;
    for (Worker& worker : workers_) worker.measurer = Measurer(plan());
  }

  Checkpoint checkpoint() override {
    catch_up();
    return backgrounds_;
  }

  std::vector<std::byte> background(std::size_t rule) override {
    catch_up();
    return rule < backgrounds_.size() ? backgrounds_[rule] : std::vector<std::byte>();
  }

  void restore(const Checkpoint& checkpoint) override {
    catch_up();
    for (int rule = 0; rule < rules_; ++rule)
      std::ranges::copy(checkpoint[rule], backgrounds_[rule].begin());
  }

 private:
  struct Worker {
    Measurer measurer;
    std::vector<std::uint32_t> band_counters;
  };

  struct Batch {
    EpochMarks marks;
    int frames;
  };

  void attach() {
    for (int rule = 0; rule < rules_; ++rule)
      analysis_.attach(rule, backgrounds_[rule].data(),
                       analysis_.masks[rule].empty() ? nullptr : analysis_.masks[rule].data());
  }

  const Plan& plan() const { return analysis_.plan; }
  std::uint32_t* sums(int frame) { return &sums_[frame * stride_]; }
  Evidence evidence(Slot slot, int frame) {
    return {sums(frame), arena_[slot], reports_.data() + frame * analysis_.report_size,
            plan().layout};
  }

  /// Among how many threads the work on so many frames is worth sharing.
  int shares(int frames) const {
    return static_cast<int>(std::clamp<std::int64_t>(
        frames * plan().bounds.area() / pixels_per_share, 1, pool_.workers()));
  }

  void analyse_whole_frames(std::span<const Slot> slots) {
    const int frames = static_cast<int>(slots.size());
    // Several pieces a thread even out threads that start late.
    const int pieces = shares(frames) == 1 ? 1 : std::min(frames, 4 * shares(frames));
    pool_.run(pieces, [&](int piece, int worker) {
      const Range range = piece_of(frames, piece, pieces);
      for (int frame = range.begin; frame < range.end; ++frame) {
        std::fill_n(sums(frame), plan().counters, 0);
        workers_[worker].measurer.measure(arena_[slots[frame]], 0, plan().layout.height,
                                          sums(frame));
        for (int rule = 0; rule < rules_; ++rule)
          findings_[frame * rules_ + rule] =
              score_on_cpu(analysis_.scorers[rule], evidence(slots[frame], frame), 0, 1);
      }
    });
  }

  void measure_in_bands(Slot slot, int frame) {
    const Region tiles = tiles_under(plan().bounds);
    const int bands = shares(1);
    std::fill_n(sums(frame), plan().counters, 0);
    pool_.run(bands, [&](int band, int worker) {
      const Range rows = piece_of(tiles.height, band, bands);
      const auto pixel_row = [&](int row) {
        return std::min((tiles.y + row) * tile_side, plan().layout.height);
      };
      auto& [measurer, counters] = workers_[worker];
      measurer.measure(arena_[slot], pixel_row(rows.begin), pixel_row(rows.end), counters.data(),
                       sums(frame));
      for (int i = 0; i < plan().counters; ++i)
        if (counters[i] != 0) std::atomic_ref(sums(frame)[i]) += std::exchange(counters[i], 0);
    });
  }

  void score_in_bands(Slot slot, int frame) {
    for (int rule = 0; rule < rules_; ++rule) {
      const Scorer& scorer = analysis_.scorers[rule];
      // Scoring a pixel is far less work than measuring it.
      const int bands = std::min(scorer.parts(), (shares(1) + 3) / 4);
      pool_.run(bands, [&](int band, int /*worker*/) {
        band_findings_[band] = score_on_cpu(scorer, evidence(slot, frame), band, bands);
      });
      findings_[frame * rules_ + rule] = std::accumulate(
          band_findings_.begin(), band_findings_.begin() + bands, Finding{}, MergeFindings{});
    }
  }

  void catch_up() {
    if (const auto batch = std::exchange(unlearnt_, std::nullopt))
      batch->marks.passes_after(batch->frames,
                                [&](const LearningPass& pass) { learn(pass, batch->frames); });
  }

  void learn(const LearningPass& pass, int frames) {
    for (int rule = 0; rule < rules_; ++rule) {
      const Scorer& scorer = analysis_.scorers[rule];
      if (!pass.includes(rule) || scorer.cells() == 0) continue;
      const Lesson lesson{frames, sums(0), static_cast<std::size_t>(stride_), &findings_[rule],
                          static_cast<std::size_t>(rules_)};
      const int pieces =
          pass.step == Scorer::Step::summarise ? 1 : scorer.cells() / cells_per_piece + 1;
      const int threads = std::min(pieces, (shares(frames) + 1) / 2);
      pool_.run(threads, [&](int share, int /*worker*/) {
        const Range mine = piece_of(pieces, share, threads);
        for (int piece = mine.begin; piece < mine.end; ++piece)
          learn_on_cpu(scorer, pass.step, lesson, pass.ends[rule], piece, pieces);
      });
    }
  }

  const Arena& arena_;
  Analysis analysis_;
  int rules_;
  int stride_;
  int max_batch_;
  int uncollected_ = 0;
  std::optional<Batch> unlearnt_;
  std::vector<std::uint32_t> sums_;
  std::vector<Finding> findings_;
  std::vector<std::uint32_t> reports_;
  std::vector<Finding> band_findings_;
  Checkpoint backgrounds_;
  std::vector<Worker> workers_;
  WorkerPool pool_;
};

}  // namespace

std::unique_ptr<Analyser> make_cpu_analyser(const Arena& arena, const Analysis& analysis,
                                            int threads, int max_batch) {
  return std::make_unique<CpuAnalyser>(arena, analysis, threads, max_batch);
}

}  // namespace camtrig
