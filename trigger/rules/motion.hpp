#pragma once

#include <optional>

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

struct MotionSettings {
  static constexpr const char* kind = "motion";

  double sensitivity = 1;
  std::optional<int> min_size;
  std::optional<int> max_size;

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
