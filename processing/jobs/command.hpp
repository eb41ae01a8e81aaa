#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace camtrig::jobs {

/// Runs a program that should answer at once, and returns its standard output. If it fails, hangs
/// or swells, throws its complaint: as UsageError for exit status 2, else as Error.
std::string output_of(const std::vector<std::string>& command);

/// The message with which camtrig ended, from its standard error; for other programs, the last
/// lines.
std::string complaint_in(std::string_view errors);

}  // namespace camtrig::jobs
