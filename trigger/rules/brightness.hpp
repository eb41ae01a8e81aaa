#pragma once

#include <optional>

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

struct BrightnessSettings {
  static constexpr const char* kind = "brightness";

  std::optional<int> above;
  std::optional<int> below;
  int min_pixels = 1;
  bool relative = false;

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
