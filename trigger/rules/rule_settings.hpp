#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/schema.hpp"
#include "trigger/monitors/laser.hpp"
#include "trigger/monitors/uniformity.hpp"
#include "trigger/rules/brightness.hpp"
#include "trigger/rules/combination.hpp"
#include "trigger/rules/histogram.hpp"
#include "trigger/rules/motion.hpp"

namespace camtrig {

struct RuleSettings {
  using Kind = std::variant<MotionSettings, BrightnessSettings, HistogramSettings,
                            UniformitySettings, LaserSettings, AllSettings, AnySettings>;

  std::string name;
  Kind kind;
  bool enabled = true;
  std::optional<Region> region;
  std::vector<Region> ignore;
  std::optional<Action> action;
  config::Amount min_frames{1};
  config::Amount holdoff{0};
  std::optional<int> max_events;

  void declare(const config::Section& section);
  /// The keys of its kind alone.
  void declare_own(const config::Section& section);
};

/// A rule of each kind, named after it, at its defaults.
std::vector<RuleSettings> rule_of_each_kind();

/// The rules that `entries` name under `prefix`, such as "camera.main.rule.", each of its kind and
/// at its defaults.
std::vector<RuleSettings> named_rules(const config::Entries& entries, const std::string& prefix);

/// Adds the motion rule if no rule records, enabled or not, and none has its name.
void add_default_rule(std::vector<RuleSettings>& rules);

/// Fits the enabled rules to a camera: first those that measure, then each combination after its
/// members. Throws UsageError if one cannot work there.
std::vector<Rule> make_rules(const std::vector<RuleSettings>& settings, const FrameLayout& layout,
                             double fps, const std::string& prefix);

}  // namespace camtrig
