#pragma once

#include <functional>
#include <span>

#include "pipeline/status.hpp"
#include "trigger/trigger.hpp"

namespace camtrig {

/// One decided frame, valid during the call that shows it.
struct FrameReport {
  const FrameStamp& stamp;
  std::span<const Rule> rules;
  std::span<const Verdict> verdicts;
  int settings_number;  ///< Changes when `rules` may have.
  bool fires;           ///< A rule, or a trigger by hand, makes this frame an event.
  State state;          ///< As of the batch before.
};

/// Runs on the deciding thread for every frame, so it holds up the next.
using FrameObserver = std::function<void(const FrameReport&)>;

}  // namespace camtrig
