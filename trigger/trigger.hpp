#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "trigger/analyser.hpp"
#include "trigger/epoch_clock.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

/// What an analyser must do for these rules, of which those that measure come first.
Analysis analysis_for(const FrameLayout& layout, std::span<const Rule> rules);

/// Whether an analyser made for one set of rules can be retuned to the other.
bool differ_only_in_limits(std::span<const Rule> a, std::span<const Rule> b);

/// Turns findings into verdicts, in frame order. Used by the deciding thread, which schedules each
/// batch before submitting it and judges its frames when they come back.
class Trigger {
 public:
  Trigger(std::vector<Rule> rules, EpochLengths lengths);

  std::span<const Rule> rules() const { return rules_; }

  /// The most frames that the next batch may hold.
  std::int64_t frames_to_epoch_end() const;
  EpochMarks schedule(int frames);

  /// Gives a verdict for each rule on frame `index` of a batch.
  std::span<const Verdict> judge(FrameNumber frame, const Results& batch, int index);
  std::span<const Verdict> verdicts() const { return verdicts_; }
  /// Why a rule was true in the frame just judged.
  std::string explain(std::size_t rule) const { return judges_[rule]->explain(verdicts_[rule]); }

  /// Whether every rule will judge the next frame.
  bool has_backgrounds() const;
  /// Whether a rule records, and has not used up its `max_events`.
  bool can_fire() const;
  bool is_armed() const { return armed_; }

  // With no batch in flight:

  /// Arming also gives each rule its `max_events` anew.
  void set_armed(bool armed);
  /// Returns the marks of an empty batch to submit.
  EpochMarks relearn();
  /// Goes on from `old` with each rule that has the same name and measures the same.
  void inherit(const Trigger& old);
  /// Those rules' backgrounds among `old`'s, for a new analyser.
  Checkpoint inherited_backgrounds(const Trigger& old, Checkpoint backgrounds) const;

 private:
  struct Progress {
    EpochClock scheduled;
    EpochClock judged;
    std::int64_t true_frames = 0;
    std::int64_t false_frames = 0;
    std::int64_t events = 0;
    FrameNumber held_off_to = -1;
  };

  void follow_run(FrameNumber frame, std::size_t rule);
  std::optional<std::size_t> forebear_of(const Rule& rule) const;

  std::vector<Rule> rules_;
  EpochLengths lengths_;
  std::size_t measuring_ = 0;
  std::size_t report_size_ = 0;
  std::vector<std::size_t> report_sizes_;
  std::vector<std::unique_ptr<Judge>> judges_;
  std::vector<Progress> progress_;
  std::vector<Verdict> verdicts_;
  bool armed_ = true;
};

}  // namespace camtrig
