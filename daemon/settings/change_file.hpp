#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "daemon/settings/settings_book.hpp"

// Each camera's changes are kept in a file of its own, so that daemons may share a directory.

namespace camtrig {

/// Throws UsageError if the file is damaged, or of a later version.
std::vector<SettingChange> read_changes(const std::filesystem::path& dir,
                                        const std::string& camera);

/// Replaces one camera's file, whole or not at all, with its own among `changes`. Throws Error.
void write_changes(const std::filesystem::path& dir, const std::string& camera,
                   const std::vector<SettingChange>& changes);

/// Copies a camera's file to one that no later change replaces, and returns that one's path.
std::filesystem::path set_changes_aside(const std::filesystem::path& dir,
                                        const std::string& camera);

}  // namespace camtrig
