#include "config/entries.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <sstream>

#include "config/hint.hpp"
#include "config/toml.hpp"
#include "core/error.hpp"

namespace camtrig::config {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_name_bytes = 64;

// NOLINTBEGIN(misc-no-recursion): the parser limits nesting
Value to_value(const toml::node& node, const Entry& entry) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* array = node.as_array()) {
    std::vector<Value> items;
    for (const toml::node& item : *array) items.push_back(to_value(item, entry));
    return items;
  }
  if (entry.typed) return *entry.typed;
  throw UsageError("{}: {} cannot be a date, a time or a list of tables: write text in quotes",
                   entry.origin, entry.key);
}

void flatten(const toml::node& node, Entry entry, Entries& into) {
  const toml::table* table = node.as_table();
  if (table == nullptr || table->empty()) {
    if (const auto& source = node.source(); source.path)
      entry.origin = fmt::format("{}:{}", *source.path, source.begin.line);
    entry.value = table == nullptr ? to_value(node, entry) : Value{};
    if (!entry.key.empty()) into.push_back(std::move(entry));
    return;
  }
  // The parser sorts keys, but rules and cameras keep the order in which they were written.
  std::vector<std::pair<std::string, const toml::node*>> children;
  for (const auto& [key, child] : *table) children.emplace_back(key.str(), &child);
  std::ranges::sort(children, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  for (const auto& [key, child] : children)
    flatten(*child,
            {.key = entry.key.empty() ? key : entry.key + "." + key,
             .origin = entry.origin,
             .base = entry.base},
            into);
}
// NOLINTEND(misc-no-recursion)

/// Counting from 1.
std::string line_of(const std::string& text, std::size_t number) {
  std::istringstream lines(text);
  std::string line;
  while (number > 0 && std::getline(lines, line)) --number;
  return boost::trim_copy(line);
}

bool is_plain_word(std::string_view name) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '-' || c > 127;
  };
  return !name.empty() && name.size() <= max_name_bytes && name.front() != '-' &&
         std::ranges::all_of(name, plain);
}

}  // namespace

Entries read_toml(const std::filesystem::path& file) {
  std::string text(max_file_bytes + 1, '\0');
  std::ifstream stream(file);
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (!stream.is_open() || stream.bad())
    throw UsageError("cannot read the settings file {}: {}", file.native(), errno_text());
  if (text.size() > max_file_bytes)
    throw UsageError("{} is over 1 MB, so it is not a settings file", file.native());
  try {
    Entries entries;
    flatten(toml::parse(text, file.native()), {.base = file.parent_path()}, entries);
    return entries;
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    throw UsageError("{}:{}: not valid TOML in UTF-8: {}{}", file.native(), number,
                     error.description(), hint_for(line_of(text, number)));
  }
}

Entries parse_assignment(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos || equals == 0)
    throw UsageError("--set {:.200}: write KEY=VALUE, such as pre=0.5s", assignment);
  const std::string typed = boost::trim_copy(std::string(assignment.substr(equals + 1)));
  const Entry entry{.key = boost::trim_copy(std::string(assignment.substr(0, equals))),
                    .value = typed,
                    .typed = typed,
                    .origin = "--set"};
  try {
    // The brackets stop a '#' in plain text from starting a comment.
    const toml::table parsed = toml::parse("value = [" + typed + "]");
    const toml::array& values = *parsed["value"].as_array();
    if (parsed.size() != 1 || values.size() != 1) return {entry};
    Entries entries;
    flatten(values[0], entry, entries);
    return entries;
  } catch (const toml::parse_error&) {
    return {entry};
  }
}

std::vector<std::string> names_under(const Entries& entries, std::string_view prefix) {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    if (!entry.key.starts_with(prefix)) continue;
    const std::string name =
        entry.key.substr(prefix.size(), entry.key.find('.', prefix.size()) - prefix.size());
    if (!is_plain_word(name))
      throw UsageError(
          "{}: \"{:.200}\" in {:.200} is not a name: use up to {} letters, digits, _ and -",
          entry.origin, name, entry.key, max_name_bytes);
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

}  // namespace camtrig::config
