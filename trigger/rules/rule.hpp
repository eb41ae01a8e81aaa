#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/frame_layout.hpp"
#include "trigger/plan.hpp"
#include "trigger/score/scorer.hpp"

namespace camtrig {

/// What a rule's settings are fitted to.
struct RuleContext {
  FrameLayout layout;
  double fps = 0;
  Region region;
  std::string key;  ///< The rule's table, for messages.
};

/// A rule, ready to run on one camera.
struct Rule {
  std::string name;
  Measure measure;
  Scorer scorer;
  bool learns = true;
  float threshold = 1;  ///< The score from which it is true.
  /// It fires again only after this many judged frames in a row were false.
  std::int64_t rearm_frames = 1;
  /// For a few times `rearm_frames` after it was true, this score is enough to keep it so.
  std::optional<float> holds_from;
  /// It is also true when the light of the whole region jumps by this much, as a natural logarithm.
  float flash_margin = 0;
  float flash_creep = 0;  ///< Light that rises by no more than this share a frame is no flash.
  /// If set, a finding is true only if this agrees.
  std::function<bool(const Finding&)> admits;
  /// Says why a finding is true.
  std::function<std::string(const Finding&)> explain;
};

}  // namespace camtrig
