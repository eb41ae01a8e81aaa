#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "daemon/doctor/machine.hpp"
#include "daemon/doctor/needs.hpp"

namespace camtrig::doctor {

/// A `warning` may lose frames, and a `failure` will.
enum class Level : std::uint8_t { ok, warning, failure };

inline constexpr std::array level_names{"ok", "warning", "failure"};

struct Check {
  std::string name;
  Level level = Level::ok;
  std::string finding;
  std::string fix;  ///< Empty if it is ok.
};

/// Judges a machine by what its cameras need together.
std::vector<Check> examine(std::span<const Needs> cameras, const Kernel& kernel,
                           std::span<const Disk> disks, const Gpu& gpu);

}  // namespace camtrig::doctor
