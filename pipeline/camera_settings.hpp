#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/source_settings.hpp"
#include "config/schema.hpp"
#include "pipeline/backend.hpp"
#include "pipeline/wiring_settings.hpp"
#include "trigger/rules/rule_settings.hpp"

namespace camtrig {

/// All under `camera.NAME`.
struct CameraSettings {
  std::string name = "main";
  SourceSettings source;
  config::Amount pre = config::seconds(0.25);
  config::Amount post = config::seconds(0.25);
  bool extend = true;
  std::optional<config::Amount> max_length;
  std::optional<config::Amount> ring;
  std::optional<config::Amount> learn;
  BackendSettings backend;
  WiringSettings wiring;
  std::vector<RuleSettings> rules;

  std::string prefix() const { return "camera." + name + "."; }
  void declare(const config::Section& section);
  /// Whether going over to `next` takes a new pipeline, whatever its ring has room for.
  bool needs_restart_for(const CameraSettings& next) const;
};

}  // namespace camtrig
