#include "pipeline/takeover.hpp"

#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <utility>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// Frames are counted from the first that it was given.
class Takeover final : public Analyser {
 public:
  Takeover(std::unique_ptr<FallibleAnalyser> first, std::int64_t kept_frames,
           MakeSuccessor make_successor)
      : first_(std::move(first)),
        kept_(kept_frames),
        make_successor_(std::move(make_successor)),
        slots_(2 * kept_frames),
        batches_(2 * kept_frames + 1) {}

  int room() const override {
    if (successor_) return collected_ < replay_end_ ? 0 : successor_->room();
    // A batch must never wait for a backup that has yet to be started.
    return static_cast<int>(std::min<std::int64_t>(first_->room(), started_ + kept_ - submitted_));
  }

  void submit(std::span<const Slot> slots, const EpochMarks& marks) override {
    if (successor_) return submit_to_successor(slots, marks, limits_);
    for (const Slot slot : slots) slots_.push_back(slot);
    batches_.push_back({submitted_ += std::ssize(slots), marks, limits_});
    if (!slots.empty()) ++in_flight_;
    on_first([&] {
      first_->submit(slots, marks);
      // Any number of empty batches may come, so they are not left in the list.
      if (slots.empty()) return start_from(first_->checkpoint());
      back_up_if_due();
    });
  }

  std::optional<Results> collect() override {
    std::optional<Results> results;
    on_first([&] {
      if (in_flight_ > 0) {
        const std::int64_t end = batches_[batches_.size() - in_flight_].end;
        if (end - backed_up_ > kept_ && !finish_backup()) return;
      }
      back_up_if_due();
      results = first_->collect();
      in_flight_ -= results ? 1 : 0;
    });
    if (successor_) results = collected_ < replay_end_ ? replay_some() : successor_->collect();
    if (results) collected_ += results->frames;
    return results;
  }

  void expect_frame(bool soon) override {
    on_first([&] { first_->expect_frame(soon); });
  }

  void retune(const Analysis& next) override {
    limits_ = std::make_shared<const Analysis>(Analysis{next.plan, next.scorers});
    on_first([&] { first_->retune(next); });
  }

  std::vector<std::byte> background(std::size_t rule) override {
    std::vector<std::byte> block;
    on_first([&] { block = first_->background(rule); });
    return successor_ ? successor_->background(rule) : block;
  }

  Checkpoint checkpoint() override {
    Checkpoint saved;
    on_first([&] { saved = first_->checkpoint(); });
    return successor_ ? successor_->checkpoint() : saved;
  }

  void restore(const Checkpoint& checkpoint) override {
    on_first([&] {
      first_->restore(checkpoint);
      start_from(first_->checkpoint());
    });
    if (successor_) successor_->restore(checkpoint);
  }

 private:
  /// The levels and limits in force; null until the first `retune`.
  using Limits = std::shared_ptr<const Analysis>;

  struct Batch {
    std::int64_t end;
    EpochMarks marks;
    Limits limits;
  };

  /// Does nothing once the successor has taken over, which it does if `action` fails.
  template <class Action>
  void on_first(Action action) {
    if (successor_) return;
    try {
      action();
    } catch (const Error& error) {
      take_over(error.what());
    }
  }

  /// A backup must hold no frame that is not collected, or that frame's findings would be lost
  /// with the device.
  bool finish_backup() {
    if (collected_ < started_ || !first_->finish_backup()) return false;
    base_.reset();
    forget_up_to(started_);
    return true;
  }

  void back_up_if_due() {
    if (submitted_ - started_ < kept_ - kept_ / 4) return;
    if (backed_up_ < started_ && !finish_backup()) return;
    first_->start_backup();
    started_ = submitted_;
  }

  /// With no batch in flight.
  void start_from(Checkpoint checkpoint) {
    while (backed_up_ < started_ && !first_->finish_backup()) continue;
    base_ = std::move(checkpoint);
    forget_up_to(started_ = submitted_);
  }

  void forget_up_to(std::int64_t frame) {
    slots_.erase_begin(frame - std::exchange(backed_up_, frame));
    while (!batches_.empty() && batches_.front().end <= frame) batches_.pop_front();
  }

  void take_over(const std::string& error) {
    successor_ = make_successor_(error);
    const Checkpoint base = base_ ? std::move(*base_) : first_->last_backup();
    if (!base.empty()) successor_->restore(base);
    replay_end_ = submitted_;
    while (!batches_.empty() && batches_.front().end <= collected_) replay_some();
  }

  /// The successor may take less than a whole batch at a time.
  std::optional<Results> replay_some() {
    Batch& batch = batches_.front();
    const auto frames = std::min<std::int64_t>(batch.end - backed_up_, successor_->room());
    const std::vector<Slot> slots(slots_.begin(), slots_.begin() + frames);
    EpochMarks marks{.primes = std::exchange(batch.marks.primes, 0)};
    slots_.erase_begin(frames);
    const bool ends = (backed_up_ += frames) == batch.end;
    if (ends) marks.ends = batch.marks.ends;
    submit_to_successor(slots, marks, batch.limits);
    if (ends) batches_.pop_front();
    std::optional<Results> results;
    while (frames > 0 && !results) results = successor_->collect();
    return results;
  }

  void submit_to_successor(std::span<const Slot> slots, const EpochMarks& marks,
                           const Limits& limits) {
    if (limits != successors_limits_) successor_->retune(*(successors_limits_ = limits));
    successor_->submit(slots, marks);
  }

  std::unique_ptr<FallibleAnalyser> first_;
  std::int64_t kept_;
  MakeSuccessor make_successor_;
  std::unique_ptr<Analyser> successor_;
  Limits limits_;
  Limits successors_limits_;

  /// The backgrounds at `backed_up_`, unless they are the last backup. Empty for new ones.
  std::optional<Checkpoint> base_ = Checkpoint{};
  // All that has been submitted since then.
  boost::circular_buffer<Slot> slots_;
  boost::circular_buffer<Batch> batches_;

  std::int64_t backed_up_ = 0;
  std::int64_t started_ = 0;  ///< The latest backup, done or not.
  std::int64_t collected_ = 0;
  std::int64_t submitted_ = 0;
  std::int64_t replay_end_ = 0;
  std::size_t in_flight_ = 0;  ///< Batches.
};

}  // namespace

std::unique_ptr<Analyser> with_takeover(std::unique_ptr<FallibleAnalyser> first,
                                        std::int64_t kept_frames, MakeSuccessor make_successor) {
  return std::make_unique<Takeover>(std::move(first), kept_frames, std::move(make_successor));
}

}  // namespace camtrig
