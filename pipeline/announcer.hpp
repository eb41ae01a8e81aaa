#pragma once

#include <optional>
#include <set>
#include <string>

#include "pipeline/noticeboard.hpp"
#include "pipeline/setup.hpp"

namespace camtrig {

/// Posts each change of a running camera's state and alarms. Deciding thread only.
class Announcer {
 public:
  explicit Announcer(Noticeboard& board) : board_(board) {}

  /// After each frame, so that an alarm of one frame is told too.
  void note_alarms(const Trigger& trigger, FrameNumber frame);
  /// After each batch and order. `next` is the first frame not yet decided.
  void note_state(const Setup& setup, FrameNumber next);
  /// The camera is away, or is so for a new reason. That is its state until `note_return`.
  void note_fault(const std::string& fault, FrameNumber next);
  void note_return() { state_.reset(); }

 private:
  Noticeboard& board_;
  std::optional<State> state_;
  std::set<std::string> raised_;
};

}  // namespace camtrig
