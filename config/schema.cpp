#include "config/schema.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "config/value_json.hpp"

namespace camtrig::config {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
  }
  return row.back();
}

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

bool is_known_table(const Schema& schema, const Entry& entry) {
  const auto inside = [&](const Field& field) { return field.key.starts_with(entry.key + "."); };
  return std::holds_alternative<std::monostate>(entry.value) && std::ranges::any_of(schema, inside);
}

}  // namespace

void assign(const Schema& schema, const Entries& entries) {
  for (const Entry& entry : entries) {
    const auto field = std::ranges::find(schema, entry.key, &Field::key);
    if (field == schema.end()) {
      if (is_known_table(schema, entry)) continue;
      throw UsageError(
          "{}: there is no setting {:.200}; the nearest is {} (`camtrig settings` lists all)",
          entry.origin, entry.key, nearest(schema, entry.key).key);
    }
    if (!field->assign(entry))
      throw UsageError("{}: {} = {:.200}: expected {}", entry.origin, entry.key,
                       to_text(entry.value), field->accepts);
  }
}

Values values_of(const Schema& schema) {
  Values values;
  for (const Field& field : schema) values[field.key] = field.value();
  return values;
}

}  // namespace camtrig::config
