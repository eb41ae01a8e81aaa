#include "trigger/trigger.hpp"

#include <algorithm>
#include <limits>

namespace camtrig {

Analysis analysis_for(const FrameLayout& layout, std::span<const Rule> rules) {
  std::vector<Measure> measures;
  std::vector<Scorer> scorers;
  for (const Rule& rule : rules) {
    measures.push_back(rule.measure);
    scorers.push_back(rule.scorer);
  }
  return {make_plan(layout, measures), std::move(scorers)};
}

Trigger::Trigger(std::vector<Rule> rules, EpochLengths lengths)
    : rules_(std::move(rules)),
      lengths_(lengths),
      progress_(rules_.size(), {EpochClock(lengths), EpochClock(lengths)}),
      verdicts_(rules_.size()) {}

std::int64_t Trigger::frames_to_epoch_end() const {
  std::int64_t frames = std::numeric_limits<std::int64_t>::max();
  for (const Progress& progress : progress_)
    frames = std::min(frames, progress.scheduled.frames_left());
  return frames;
}

EpochMarks Trigger::schedule(int frames) {
  EpochMarks marks;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    EpochClock& clock = progress_[i].scheduled;
    if (!clock.started()) marks.primes |= 1U << i;
    marks.ends[i] = clock.advance(frames);
  }
  return marks;
}

std::span<const Verdict> Trigger::judge(FrameNumber frame, const Finding* findings) {
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const Rule& rule = rules_[i];
    Progress& progress = progress_[i];
    Verdict& verdict = verdicts_[i];
    Finding& finding = verdict.finding = findings[i];
    verdict.judged = progress.judged.has_background() || !rule.learns;
    const EpochEnd end = progress.judged.advance(1);

    if (finding.is_true != 0) {
      if (rule.admits) finding.is_true = rule.admits(finding);
      if (rule.holds_from) progress.hold_frames = 8 * rule.rearm_frames;
    } else if (progress.hold_frames > 0) {
      --progress.hold_frames;
      finding.is_true = verdict.run_start && finding.score >= rule.holds_from;
    }
    if (rule.flash_margin > 0) {
      const float flash = progress.flash.excess(finding.gain, rule.flash_creep) / rule.flash_margin;
      if (verdict.judged)
        finding = MergeFindings{}(finding, {.score = flash, .is_true = flash >= 1});
      progress.flash.note(finding.is_true != 0, end);
    }

    if (finding.is_true != 0) {
      if (!verdict.run_start) verdict.run_start = frame;
      progress.false_frames = 0;
    } else if (++progress.false_frames >= rule.rearm_frames) {
      verdict.run_start.reset();
    }
  }
  return verdicts_;
}

bool Trigger::has_backgrounds() const {
  for (std::size_t i = 0; i < rules_.size(); ++i)
    if (rules_[i].learns && !progress_[i].judged.has_background()) return false;
  return true;
}

EpochMarks Trigger::relearn() {
  EpochMarks marks;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    Progress& progress = progress_[i];
    if (!progress.scheduled.started()) continue;
    progress.scheduled.relearn();
    progress.judged.relearn();
    progress.flash.note(false, EpochEnd::abandoned);
    marks.ends[i] = EpochEnd::abandoned;
  }
  return marks;
}

Checkpoint Trigger::inherit(const Trigger& old, Checkpoint backgrounds) {
  Checkpoint kept(rules_.size());
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const auto same = std::ranges::find(old.rules_, rules_[i].name, &Rule::name);
    if (same == old.rules_.end() || same->measure != rules_[i].measure) continue;
    const auto from = same - old.rules_.begin();
    kept[i] = std::move(backgrounds[from]);
    verdicts_[i] = old.verdicts_[from];
    progress_[i] = old.progress_[from];
    progress_[i].scheduled.set_lengths(lengths_);
    progress_[i].judged.set_lengths(lengths_);
  }
  return kept;
}

}  // namespace camtrig
