#pragma once

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

struct MotionSettings {
  static constexpr const char* kind = "motion";

  double sensitivity = 1;

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
