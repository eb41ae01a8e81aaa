#include "pipeline/announcer.hpp"

#include <algorithm>

namespace camtrig {

void Announcer::note_alarms(const Trigger& trigger, FrameNumber frame) {
  const std::span<const Rule> rules = trigger.rules();
  const auto is_raised = [&](std::size_t i) {
    return i < rules.size() && rules[i].action == Action::alarm && trigger.verdicts()[i].run_start;
  };
  for (std::size_t i = 0; i < rules.size(); ++i)
    if (is_raised(i) && raised_.insert(rules[i].name).second)
      board_.post(Alarm{rules[i].name, true, frame, trigger.explain(i)});
  // By name, since new settings may have taken the rule away.
  std::erase_if(raised_, [&](const std::string& name) {
    if (is_raised(std::ranges::find(rules, name, &Rule::name) - rules.begin())) return false;
    board_.post(Alarm{name, false, frame});
    return true;
  });
}

void Announcer::note_fault(const std::string& fault, FrameNumber next) {
  state_ = State::lost;
  board_.post(StateChange{State::lost, next, fault});
}

void Announcer::note_state(const Setup& setup, FrameNumber next) {
  if (state_ == State::lost) return;
  const Trigger& trigger = setup.trigger;
  StateChange change{trigger.has_backgrounds() ? State::armed : State::learning, next};
  bool records = false;
  for (std::size_t i = 0; i < trigger.rules().size(); ++i) {
    const Rule& rule = trigger.rules()[i];
    const std::optional<FrameNumber>& start = trigger.verdicts()[i].run_start;
    if (rule.action != Action::record) continue;
    records = true;
    if (start && next - *start > setup.tuning.stuck_after) change = {State::stuck, next, rule.name};
  }
  if (!trigger.can_fire()) change.state = records ? State::spent : State::no_rule;
  if (!trigger.is_armed()) change.state = State::disarmed;
  if (std::exchange(state_, change.state) != change.state) board_.post(std::move(change));
}

}  // namespace camtrig
