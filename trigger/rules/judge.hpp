#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/frame.hpp"
#include "trigger/score/background.hpp"

namespace camtrig {

/// One of a monitor's numbers for one frame.
struct Reading {
  std::optional<double> value;
  bool pending = false;  ///< It has no value because it needs more frames, which is no fault.
};

/// One rule on one frame. Its spans last until the next frame is judged.
struct Verdict {
  bool judged = false;  ///< False while the rule learns its first background.
  Finding finding;
  std::span<const std::uint32_t> report;
  std::span<const Reading> readings;

  bool is_true = false;  ///< The finding is, and has been for as long as the rule asks.
  /// The frame at which the rule turned true, until it has been false long enough to do so again.
  std::optional<FrameNumber> run_start;
  bool run_fired = false;  ///< Whether that made an event.
};

struct Hearing {
  FrameNumber frame;
  EpochEnd epoch_end;
  std::span<const Verdict> verdicts;  ///< Those of the rules before this one are this frame's.
};

/// The host's half of a rule. It sees every frame in order, and so may remember.
class Judge {
 public:
  virtual ~Judge() = default;

  /// Settles the finding's `score` and `is_true`, and the readings.
  virtual void judge(const Hearing& hearing, Verdict& verdict) = 0;
  /// Says why the verdict just given is true.
  virtual std::string explain(const Verdict& verdict) const = 0;

  virtual void relearn() {}
  /// Takes over what a judge of the same kind remembers, when settings change.
  virtual void inherit(const Judge& /*old*/) {}
};

}  // namespace camtrig
