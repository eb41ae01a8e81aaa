#pragma once

#include <string>

#include "trigger/rules/rule.hpp"

namespace camtrig {

/// Runs a rule over the start of its reference clip, and keeps the reports in the rule. Throws
/// UsageError if the clip cannot be read or has frames of another shape. `key` is for messages.
void load_reference(Rule& rule, const FrameLayout& camera, const std::string& key);

}  // namespace camtrig
