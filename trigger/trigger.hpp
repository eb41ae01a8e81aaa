#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/frame.hpp"
#include "trigger/analyser.hpp"
#include "trigger/epoch_clock.hpp"
#include "trigger/rules/flash_watch.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

/// One rule on one frame.
struct Verdict {
  bool judged = false;  ///< False while the rule learns its first background.
  Finding finding;
  /// The frame at which the rule turned true, until it has been false long enough to fire again.
  std::optional<FrameNumber> run_start;
};

/// What an analyser must do for these rules.
Analysis analysis_for(const FrameLayout& layout, std::span<const Rule> rules);

/// Turns findings into verdicts, in frame order. Used by the deciding thread, which schedules each
/// batch before submitting it and judges its frames when they come back.
class Trigger {
 public:
  Trigger(std::vector<Rule> rules, EpochLengths lengths);

  std::span<const Rule> rules() const { return rules_; }

  /// The most frames that the next batch may hold.
  std::int64_t frames_to_epoch_end() const;
  EpochMarks schedule(int frames);

  /// Takes a finding for each rule, and gives a verdict for each.
  std::span<const Verdict> judge(FrameNumber frame, const Finding* findings);
  std::span<const Verdict> verdicts() const { return verdicts_; }
  /// Whether every rule will judge the next frame.
  bool has_backgrounds() const;

  // With no batch in flight:

  /// Returns the marks of an empty batch to submit.
  EpochMarks relearn();

  /// Goes on from `old` with each rule that has the same name and measures the same. Returns the
  /// backgrounds for the new analyser.
  Checkpoint inherit(const Trigger& old, Checkpoint backgrounds);

 private:
  struct Progress {
    EpochClock scheduled;
    EpochClock judged;
    FlashWatch flash;
    std::int64_t false_frames = 0;
    std::int64_t hold_frames = 0;  ///< For how many more the lower threshold applies.
  };

  std::vector<Rule> rules_;
  EpochLengths lengths_;
  std::vector<Progress> progress_;
  std::vector<Verdict> verdicts_;
};

}  // namespace camtrig
