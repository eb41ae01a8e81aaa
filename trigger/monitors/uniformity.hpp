#pragma once

#include <optional>
#include <vector>

#include "trigger/monitors/monitor.hpp"

namespace camtrig {

struct UniformitySettings {
  static constexpr const char* kind = "uniformity";
  static std::span<const ReadingSpec> readings();

  std::optional<std::vector<int>> grid;
  double dark = 0;
  std::optional<config::Amount> window;
  LimitSettings limits{readings()};

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
