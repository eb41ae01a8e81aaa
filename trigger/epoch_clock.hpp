#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "trigger/score/background.hpp"

namespace camtrig {

/// In frames.
struct EpochLengths {
  std::int64_t learn = 32;
  std::int64_t routine = 32;
};

/// Where one rule's epochs end. It counts analysed frames, so it reads no clock, no batching moves
/// an end, and lost frames leave no epoch short.
class EpochClock {
 public:
  explicit EpochClock(EpochLengths lengths) : lengths_(lengths), left_(lengths.learn) {}

  bool started() const { return started_; }
  bool has_background() const { return has_background_; }
  std::int64_t frames_left() const { return left_; }

  /// By at most `frames_left()`.
  EpochEnd advance(std::int64_t frames) {
    started_ = true;
    seen_ += frames;
    left_ -= frames;
    if (left_ > 0) return EpochEnd::none;
    // A young background is renewed sooner: no epoch is longer than all before it.
    left_ = std::min(lengths_.routine, seen_);
    has_background_ = true;
    return std::exchange(learning_, false) ? EpochEnd::learnt : EpochEnd::routine;
  }

  /// Abandons this epoch for one of learning. The old background stands until that ends.
  void relearn() {
    learning_ = true;
    seen_ = 0;
    left_ = lengths_.learn;
  }

  /// From the next epoch on.
  void set_lengths(EpochLengths lengths) { lengths_ = lengths; }

 private:
  EpochLengths lengths_;
  std::int64_t left_;
  std::int64_t seen_ = 0;
  bool started_ = false;
  bool learning_ = true;
  bool has_background_ = false;
};

}  // namespace camtrig
