#include "pipeline/status.hpp"

#include <fmt/core.h>

namespace camtrig {

std::map<std::string, std::string> Status::alarms() const {
  std::map<std::string, std::string> raised;
  if (lost() > 0) raised["frames_lost"] = fmt::format("frames that were lost: {}", lost());
  if (unsaved_events > 0)
    raised["event_unsaved"] = fmt::format("events that were not saved: {}", unsaved_events);
  if (analysis_is_behind)
    raised["analysis_behind"] =
        "frames come faster than they are analysed, and are lost once the ring is full: use a GPU, "
        "a lower rate, smaller regions or fewer rules";
  if (disk_is_behind)
    raised["disk_slow"] =
        "recordings wait for the disk, and further events may not fit in the ring";
  if (!gpu_fault.empty())
    raised["gpu_failed"] = gpu_fault + "; the CPU has taken over until camtrig is started again";
  switch (state) {
    case State::starting:
    case State::learning:
    case State::armed: break;
    case State::disarmed: raised["disarmed"] = "no rule can trigger until it is armed"; break;
    case State::no_rule:
      raised["no_rule"] = "no enabled rule records, so nothing can trigger";
      break;
    case State::spent:
      raised["no_rule"] =
          "every rule has made its max_events, so nothing can trigger until it is armed again";
      break;
    case State::stuck:
      raised["rule_stuck"] =
          fmt::format("rule {} is stuck true, and cannot fire until it turns false", detail);
      break;
    case State::hung:
      raised["analysis_hung"] =
          "no frame has been judged for seconds, since the analysis does not return: restart "
          "camtrig";
      break;
    case State::lost: raised["camera_lost"] = detail; break;
    case State::failed: raised["failed"] = detail; break;
    case State::ended:
      if (judged_from < 0)
        raised["never_judged"] = "the source ended before every rule could judge a frame";
  }
  for (const auto& [rule, reason] : alarming_rules) raised["rule." + rule] = reason;
  return raised;
}

}  // namespace camtrig
