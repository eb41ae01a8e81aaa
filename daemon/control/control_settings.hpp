#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/schema.hpp"

namespace camtrig::control {

constexpr const char* switched_off = "off";

struct ControlSettings {
  std::string listen = "127.0.0.1:7460";
  std::string web = "127.0.0.1:7461";
  std::optional<std::filesystem::path> credentials;

  void declare(const config::Section& section);
  bool operator==(const ControlSettings&) const = default;
};

}  // namespace camtrig::control
