#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "config/schema.hpp"

namespace camtrig {

/// Stands for every rule in `output.alarms`.
constexpr const char* any_alarm = "*";

struct OutputSettings {
  std::optional<std::string> udp;
  std::optional<std::string> trigger_line;
  std::optional<std::string> ready_line;
  std::optional<std::string> heartbeat_line;
  std::vector<std::string> alarms{any_alarm};
  std::vector<std::string> alarm_lines;
  std::chrono::microseconds pulse{1'000};
  std::chrono::microseconds period{100'000};
  std::chrono::microseconds timeout{500'000};

  bool is_used() const {
    return udp || trigger_line || ready_line || heartbeat_line || !alarm_lines.empty();
  }
  bool operator==(const OutputSettings&) const = default;
};

struct InputSettings {
  std::optional<std::string> udp;
  std::optional<std::string> line;
  std::chrono::microseconds holdoff{100'000};

  bool operator==(const InputSettings&) const = default;
};

/// What ties a camera to other cameras and to machines.
struct WiringSettings {
  std::string group;
  std::optional<config::Amount> lag;
  OutputSettings output;
  InputSettings input;

  bool can_be_summoned() const { return !group.empty() || input.udp || input.line; }
  void declare(const config::Section& section);
};

}  // namespace camtrig
