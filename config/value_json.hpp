#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "config/value.hpp"

namespace camtrig {

using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given. Bytes that are not UTF-8, as a file name may hold, are
/// replaced instead of refused.
std::string json_text(const Json& json, int indent = -1);

namespace config {

Json as_json(const Value& value);
Json as_json(const Values& values);
/// As a user would write it.
std::string to_text(const Value& value);

}  // namespace config
}  // namespace camtrig
