#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace camtrig::config {

/// A setting's value. `monostate` is one that is left to its automatic default.
struct Value  // NOLINT(misc-no-recursion): lists nest no deeper than the TOML parser allows
    : std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<Value>> {
  using variant::variant;
};

/// Values by dotted key.
using Values = std::map<std::string, Value>;
using SharedValues = std::shared_ptr<const Values>;

}  // namespace camtrig::config
