#pragma once

#include <filesystem>
#include <optional>

#include "trigger/monitors/monitor.hpp"

namespace camtrig {

struct LaserSettings {
  enum class Orientation : std::uint8_t { horizontal, vertical };

  static constexpr const char* kind = "laser";
  static std::span<const ReadingSpec> readings();

  Orientation orientation = Orientation::horizontal;
  std::optional<int> threshold;
  RunChoice run = RunChoice::strongest;
  std::optional<int> max_width;
  std::optional<double> mm_per_pixel;
  std::optional<std::filesystem::path> reference;
  LimitSettings limits{readings()};

  void declare(const config::Section& section);
  Rule make_rule(const RuleContext& context) const;
};

}  // namespace camtrig
