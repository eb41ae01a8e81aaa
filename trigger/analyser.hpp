#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/arena.hpp"
#include "trigger/epoch_marks.hpp"
#include "trigger/plan.hpp"
#include "trigger/score/scorer.hpp"

namespace camtrig {

/// What to do with every frame. Scorer i judges the sums of the plan's measure i.
struct Analysis {
  Plan plan;
  std::vector<Scorer> scorers;
  std::vector<Mask> masks;
  int report_size = 0;  ///< Words a frame, for all scorers.

  /// Points a rule at a back end's memory. `mask` is null if the rule's is empty.
  void attach(int rule, std::byte* background, const Coverage* mask) {
    plan.table[rule].mask = mask;
    scorers[rule].attach(background, mask);
  }
};

/// Frame by frame.
struct Results {
  int frames = 0;
  const Finding* findings = nullptr;  ///< One for each rule.
  const std::uint32_t* reports = nullptr;
};

/// Each rule's background.
using Checkpoint = std::vector<std::vector<std::byte>>;

/// Measures and scores batches of frames, in place in an arena. Whatever the back end and however
/// the frames are cut into batches, the findings are the same to the bit. One thread at a time.
class Analyser {
 public:
  virtual ~Analyser() = default;

  /// The most frames that `submit` takes now; 0 until a batch has been collected.
  virtual int room() const = 0;

  /// The slots must stay unchanged until the batch is collected. An empty batch ends epochs only,
  /// and is not collected.
  virtual void submit(std::span<const Slot> slots, const EpochMarks& marks) = 0;

  /// The oldest batch's results if they are ready, valid until the next call of any member.
  virtual std::optional<Results> collect() = 0;

  /// A hint, with no batch in flight: whether a lone frame is about due.
  virtual void expect_frame(bool /*soon*/) {}

  /// Only with no batch in flight. Keeps the backgrounds, and goes on with the levels and limits of
  /// `next`, which is for rules that `differ_only_in_limits`.
  virtual void retune(const Analysis& next) = 0;

  /// Only with no batch in flight. Any back end can go on from any other's checkpoint.
  virtual Checkpoint checkpoint() = 0;
  /// One rule's block of it; empty if there is no such rule.
  virtual std::vector<std::byte> background(std::size_t rule) = 0;
  /// Leaves a rule whose block is empty as it is.
  virtual void restore(const Checkpoint& checkpoint) = 0;
};

}  // namespace camtrig
