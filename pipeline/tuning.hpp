#pragma once

#include <memory>
#include <vector>

#include "capture/event.hpp"
#include "capture/source.hpp"
#include "pipeline/camera_settings.hpp"

#include "trigger/epoch_clock.hpp"

namespace camtrig {

/// A numbered snapshot of the settings that may change while a camera runs, checked against its
/// source and worked out in frames. It is never changed, only replaced.
struct Tuning {
  std::vector<Rule> rules;
  EpochLengths epochs;
  std::shared_ptr<const EventPolicy> policy;
  std::int64_t lag = 0;  ///< How many frames late a group's or an input's trigger may come.
  /// Frames that the history should keep; it must keep `pre`, `lag` and one.
  std::int64_t history = 1;
  std::int64_t stuck_after = 0;  ///< A run of more frames has outlasted its recording.

  std::int64_t event_frames() const { return policy->pre + 1 + policy->post; }
};

/// Throws UsageError at a setting that cannot work.
Tuning make_tuning(const CameraSettings& given, const SourceInfo& source, int number);

}  // namespace camtrig
