#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/schema.hpp"
#include "trigger/rules/brightness.hpp"
#include "trigger/rules/histogram.hpp"
#include "trigger/rules/motion.hpp"

namespace camtrig {

struct RuleSettings {
  using Kind = std::variant<MotionSettings, BrightnessSettings, HistogramSettings>;

  std::string name;
  Kind kind;
  bool enabled = true;
  std::optional<Region> region;

  void declare(const config::Section& section);
};

/// A rule of each kind, named after it, at its defaults.
std::vector<RuleSettings> rule_of_each_kind();

/// The rules that `entries` name under `prefix`, such as "camera.main.rule.", each of its kind and
/// at its defaults; the motion rule if they name none.
std::vector<RuleSettings> named_rules(const config::Entries& entries, const std::string& prefix);

/// Fits the enabled rules to a camera. Throws UsageError if one cannot work there.
std::vector<Rule> make_rules(const std::vector<RuleSettings>& settings, const FrameLayout& layout,
                             double fps, const std::string& prefix);

}  // namespace camtrig
