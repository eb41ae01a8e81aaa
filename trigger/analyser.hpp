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
  bool returns_counters =
      false;  ///< Whether results hold the plan's counters, histograms above all.
};

struct Results {
  int frames = 0;
  const Finding* findings = nullptr;        ///< Frame by frame, one for each rule.
  const std::uint32_t* counters = nullptr;  ///< Frame by frame, if they were asked for.
  std::size_t counters_stride = 0;
  std::size_t counters_per_frame = 0;

  std::span<const std::uint32_t> counters_of(int frame) const {
    return {counters + frame * counters_stride, counters_per_frame};
  }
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

  /// Only with no batch in flight. Any back end can go on from any other's checkpoint.
  virtual Checkpoint checkpoint() = 0;
  /// Leaves a rule whose block is empty as it is.
  virtual void restore(const Checkpoint& checkpoint) = 0;
};

}  // namespace camtrig
