#include "trigger/trigger.hpp"

#include <algorithm>
#include <limits>

namespace camtrig {
namespace {

/// The levels between which pixels are counted are a threshold, and nothing is learnt from them.
Measure without_levels(Measure measure) {
  measure.low = measure.high = 0;
  return measure;
}

bool learns_the_same(const Rule& a, const Rule& b) {
  return a.name == b.name && a.basis == b.basis && a.mask == b.mask &&
         (!a.work || without_levels(a.work->measure) == without_levels(b.work->measure));
}

}  // namespace

bool differ_only_in_limits(std::span<const Rule> a, std::span<const Rule> b) {
  const auto sizes = [](const Scorer& scorer) {
    return std::tuple(scorer.background_bytes(), scorer.report_size(), scorer.parts());
  };
  return std::ranges::equal(a, b, [&](const Rule& one, const Rule& other) {
    return learns_the_same(one, other) &&
           (!one.work || sizes(one.work->scorer) == sizes(other.work->scorer));
  });
}

Analysis analysis_for(const FrameLayout& layout, std::span<const Rule> rules) {
  std::vector<Measure> measures;
  for (const Rule& rule : rules)
    if (rule.work) measures.push_back(rule.work->measure);
  Analysis analysis{make_plan(layout, measures)};
  for (std::size_t i = 0; i < measures.size(); ++i) {
    Scorer& scorer = analysis.scorers.emplace_back(rules[i].work->scorer);
    scorer.place(analysis.plan.table[i].offset, analysis.report_size);
    analysis.report_size += scorer.report_size();
    analysis.masks.push_back(rules[i].mask);
  }
  return analysis;
}

Trigger::Trigger(std::vector<Rule> rules, EpochLengths lengths)
    : rules_(std::move(rules)),
      lengths_(lengths),
      progress_(rules_.size(), {EpochClock(lengths), EpochClock(lengths)}),
      verdicts_(rules_.size()) {
  for (const Rule& rule : rules_) {
    judges_.push_back(rule.make_judge(rule));
    measuring_ += rule.work.has_value();
    report_size_ += report_sizes_.emplace_back(rule.work ? rule.work->scorer.report_size() : 0);
  }
}

std::int64_t Trigger::frames_to_epoch_end() const {
  std::int64_t frames = std::numeric_limits<std::int64_t>::max();
  for (std::size_t i = 0; i < measuring_; ++i)
    frames = std::min(frames, progress_[i].scheduled.frames_left());
  return frames;
}

EpochMarks Trigger::schedule(int frames) {
  EpochMarks marks;
  for (std::size_t i = 0; i < measuring_; ++i) {
    EpochClock& clock = progress_[i].scheduled;
    if (!clock.started()) marks.primes |= 1U << i;
    marks.ends[i] = clock.advance(frames);
  }
  return marks;
}

std::span<const Verdict> Trigger::judge(FrameNumber frame, const Results& batch, int index) {
  const std::uint32_t* report = batch.reports + index * report_size_;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    EpochClock& clock = progress_[i].judged;
    Verdict& verdict = verdicts_[i];
    verdict.judged = clock.has_background() || !rules_[i].learns;
    verdict.finding = i < measuring_ ? batch.findings[index * measuring_ + i] : Finding{};
    verdict.report = {report, report_sizes_[i]};
    report += report_sizes_[i];
    judges_[i]->judge({frame, clock.advance(1), verdicts_}, verdict);
    follow_run(frame, i);
  }
  return verdicts_;
}

void Trigger::follow_run(FrameNumber frame, std::size_t rule) {
  const Rule& own = rules_[rule];
  Progress& progress = progress_[rule];
  Verdict& verdict = verdicts_[rule];
  const bool holds = verdict.judged && verdict.finding.is_true != 0;
  progress.true_frames = holds ? progress.true_frames + 1 : 0;
  progress.false_frames = holds ? 0 : progress.false_frames + 1;
  verdict.is_true = holds && (verdict.run_start || progress.true_frames >= own.min_frames);

  if (progress.false_frames >= own.rearm_frames) {
    verdict.run_start.reset();
    verdict.run_fired = false;
  } else if (verdict.is_true && !verdict.run_start) {
    verdict.run_start = frame;
    verdict.run_fired = armed_ && own.action == Action::record && frame > progress.held_off_to &&
                        progress.events < own.max_events;
    if (!verdict.run_fired) return;
    ++progress.events;
    progress.held_off_to = frame + own.holdoff_frames;
  }
}

bool Trigger::has_backgrounds() const {
  for (std::size_t i = 0; i < rules_.size(); ++i)
    if (rules_[i].learns && !progress_[i].judged.has_background()) return false;
  return true;
}

bool Trigger::can_fire() const {
  for (std::size_t i = 0; i < rules_.size(); ++i)
    if (rules_[i].action == Action::record && progress_[i].events < rules_[i].max_events)
      return true;
  return false;
}

void Trigger::set_armed(bool armed) {
  armed_ = armed;
  if (armed)
    for (Progress& progress : progress_) progress.events = 0;
}

EpochMarks Trigger::relearn() {
  EpochMarks marks;
  for (std::size_t i = 0; i < measuring_; ++i) {
    Progress& progress = progress_[i];
    if (!progress.scheduled.started()) continue;
    progress.scheduled.relearn();
    progress.judged.relearn();
    judges_[i]->relearn();
    marks.ends[i] = EpochEnd::abandoned;
  }
  return marks;
}

std::optional<std::size_t> Trigger::forebear_of(const Rule& rule) const {
  const auto same =
      std::ranges::find_if(rules_, [&](const Rule& own) { return learns_the_same(own, rule); });
  if (same == rules_.end()) return std::nullopt;
  return same - rules_.begin();
}

void Trigger::inherit(const Trigger& old) {
  armed_ = old.armed_;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const auto from = old.forebear_of(rules_[i]);
    if (!from) continue;
    judges_[i]->inherit(*old.judges_[*from]);
    verdicts_[i].run_start = old.verdicts_[*from].run_start;
    verdicts_[i].run_fired = old.verdicts_[*from].run_fired;
    progress_[i] = old.progress_[*from];
    progress_[i].scheduled.set_lengths(lengths_);
    progress_[i].judged.set_lengths(lengths_);
  }
}

Checkpoint Trigger::inherited_backgrounds(const Trigger& old, Checkpoint backgrounds) const {
  Checkpoint kept(measuring_);
  for (std::size_t i = 0; i < measuring_; ++i)
    if (const auto from = old.forebear_of(rules_[i])) kept[i] = std::move(backgrounds[*from]);
  return kept;
}

}  // namespace camtrig
