#include "config/schema.hpp"

#include <algorithm>
#include <map>

#include "config/hint.hpp"
#include "config/value_json.hpp"

namespace camtrig::config {
namespace {

/// The last word counts twice, so that a key put in the wrong table still finds its namesake.
const Field& nearest(const Schema& schema, std::string_view key) {
  const auto last_word = [](std::string_view dotted) {
    return dotted.substr(dotted.rfind('.') + 1);
  };
  key = key.substr(0, 256);
  return *std::ranges::min_element(schema, {}, [&](const Field& field) {
    return edit_distance(key, field.key) + edit_distance(last_word(key), last_word(field.key));
  });
}

using Index = std::map<std::string_view, const Field*>;

bool is_known_table(const Index& fields, const Entry& entry) {
  const std::string prefix = entry.key + ".";
  const auto first = fields.lower_bound(prefix);
  return std::holds_alternative<std::monostate>(entry.value) && first != fields.end() &&
         first->first.starts_with(prefix);
}

}  // namespace

void assign(const Schema& schema, const Entries& entries) {
  Index fields;
  for (const Field& field : schema) fields.emplace(field.key, &field);
  for (const Entry& entry : entries) {
    const auto found = fields.find(entry.key);
    if (found == fields.end()) {
      if (is_known_table(fields, entry)) continue;
      throw UsageError(
          "{}: there is no setting {:.200}; the nearest is {} (`camtrig settings` lists all)",
          entry.origin, entry.key, nearest(schema, entry.key).key);
    }
    const Field& field = *found->second;
    if (field.assign(entry)) continue;
    const std::string given = fmt::format("{} = {:.200}", entry.key, to_text(entry.value));
    throw UsageError("{}: {}: expected {}{}", entry.origin, given, field.accepts, hint_for(given));
  }
}

Values values_of(const Schema& schema) {
  Values values;
  for (const Field& field : schema) values[field.key] = field.value();
  return values;
}

}  // namespace camtrig::config
