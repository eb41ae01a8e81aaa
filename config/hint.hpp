#pragma once

#include <string>
#include <string_view>

// What a user may have meant.

namespace camtrig::config {

/// How many letters must be added, taken away or replaced to make one of the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// For the end of a refusal: "; " and the cure, if `line` (KEY = VALUE) shows a common slip.
std::string hint_for(std::string_view line);

}  // namespace camtrig::config
