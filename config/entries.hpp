#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/value.hpp"

namespace camtrig::config {

/// One setting as a user gave it, not yet checked. An empty table has no value.
struct Entry {
  std::string key;
  Value value;
  /// The words after `=` on the command line, for a text setting that looks like a number.
  std::optional<std::string> typed;
  std::string origin;          ///< For messages: "rig.toml:12" or "--set".
  std::filesystem::path base;  ///< What its paths are relative to.
};

/// Of two entries with one key, the later wins.
using Entries = std::vector<Entry>;

Entries read_toml(const std::filesystem::path& file);

/// From KEY=VALUE, where VALUE is TOML or else plain text.
Entries parse_assignment(std::string_view assignment);

/// The distinct NAMEs, in order of appearance, among keys `prefix`NAME and `prefix`NAME.*.
/// A name becomes part of file names and column titles, so it must be a plain word.
std::vector<std::string> names_under(const Entries& entries, std::string_view prefix);

}  // namespace camtrig::config
