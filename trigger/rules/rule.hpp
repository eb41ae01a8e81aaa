#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/frame_layout.hpp"
#include "trigger/plan.hpp"
#include "trigger/rules/judge.hpp"
#include "trigger/score/scorer.hpp"

namespace camtrig {

/// What happens when a rule turns true.
enum class Action : std::uint8_t { record, alarm, none };

/// A rule, ready to run on one camera.
struct Rule {
  // From its kind.

  /// The analyser's half. A rule made of other rules has none.
  struct Work {
    Measure measure;
    Scorer scorer;
  };
  std::optional<Work> work;
  std::function<std::unique_ptr<Judge>(const Rule&)> make_judge;
  bool learns = false;
  /// What it has learnt stays valid as long as this, the measure and the mask stay the same.
  std::string basis;
  float threshold = 1;  ///< The score from which it is true.
  /// It turns true again only after this many judged frames in a row were false.
  std::int64_t rearm_frames = 1;
  std::vector<std::string> reading_names;
  std::string caveat;  ///< What its user should be told at the start.

  /// Of a laser line: the columns or rows that its report has a `LinePoint` for.
  Range profiles;
  /// A clip of the scene as it should be, and the rule's reports on it, which its owner fills in.
  std::optional<std::filesystem::path> reference;
  std::vector<std::vector<std::uint32_t>> reference_reports;

  // From the settings that all kinds share.

  std::string name;
  Region region;
  Mask mask;
  Action action = Action::record;
  std::int64_t min_frames = 1;
  std::int64_t holdoff_frames = 0;
  std::int64_t max_events = std::numeric_limits<std::int64_t>::max();
};

/// What a rule's settings are fitted to.
struct RuleContext {
  FrameLayout layout;
  double fps = 0;
  Region region;
  Mask mask;
  std::string key;                ///< The rule's table, for messages.
  std::span<const Rule> earlier;  ///< They include those that it is made of.

  std::int64_t pixels() const { return unmasked_pixels(region, mask, region); }
};

}  // namespace camtrig
