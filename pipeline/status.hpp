#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <variant>
#include <vector>

#include "capture/event.hpp"
#include "capture/loss.hpp"

namespace camtrig {

/// Only an `armed` camera is sure to fire on every rule. A `spent` one has made its `max_events`.
/// One that is `starting` has no pipeline yet. A `lost` one is absent, silent or held by another
/// program, and is being reconnected. One is `hung` when its owner finds no heartbeat.
enum class State : std::uint8_t {
  starting,
  learning,
  armed,
  disarmed,
  no_rule,
  spent,
  stuck,
  hung,
  lost,
  ended,
  failed
};

inline constexpr std::array state_names{"starting", "learning", "armed", "disarmed",
                                        "no_rule",  "spent",    "stuck", "hung",
                                        "lost",     "ended",    "failed"};

constexpr bool is_final(State state) { return state == State::ended || state == State::failed; }

struct Status {
  State state = State::learning;
  std::int64_t frames = 0;  ///< Analysed.
  std::array<std::int64_t, loss_cause_names.size()> lost_by_cause{};
  std::int64_t events = 0;
  std::int64_t unsaved_events = 0;
  /// The first frame that every rule judged; negative while there is none.
  FrameNumber judged_from = -1;
  FrameNumber next_frame = 0;  ///< The first that is not yet decided.
  std::string detail;          ///< Of the latest StateChange.
  int open_events = 0;         ///< They wait for frames.
  int unfinished_events = 0;   ///< They are open, or being saved.
  double held_share = 0;       ///< Of the slots that recordings may hold.
  /// Rises several times a second, unless the deciding thread or its analyser hangs.
  std::int64_t heartbeat = 0;
  std::map<std::string, std::string> alarming_rules;  ///< With their reasons.
  bool analysis_is_behind = false;
  bool disk_is_behind = false;
  std::string gpu_fault;  ///< Empty unless the CPU has had to take over.

  std::int64_t lost() const { return std::reduce(lost_by_cause.begin(), lost_by_cause.end()); }

  /// What is wrong, by the alarm's name, in words.
  std::map<std::string, std::string> alarms() const;
};

/// `ended` and `failed` are final, and come after every event.
struct StateChange {
  State state;
  FrameNumber frame;
  std::string detail;  ///< The stuck rule's name, the camera's fault, or the error.
};

/// A rule whose action is `alarm` has turned true, or false again.
struct Alarm {
  std::string rule;
  bool raised;
  FrameNumber frame;
  std::string reason;
};

/// What a pipeline tells its owner. An event is told once it is saved, or known not to be.
using Notice = std::variant<Event, Outage, Alarm, StateChange>;

}  // namespace camtrig
