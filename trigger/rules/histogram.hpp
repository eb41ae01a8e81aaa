#pragma once

#include <optional>
#include <vector>

#include "config/schema.hpp"
#include "trigger/rules/rule.hpp"

namespace camtrig {

struct HistogramSettings {
  static constexpr const char* kind = "histogram";

  int bins = 64;
  int min_bins = 1;
  Direction direction = Direction::either;
  double sigmas = 8;
  int min_pixels = 16;
  std::optional<std::vector<int>> levels;

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
