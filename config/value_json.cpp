#include "config/value_json.hpp"

#include <nlohmann/json.hpp>

namespace camtrig {

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

namespace config {

// NOLINTBEGIN(misc-no-recursion): lists nest no deeper than the TOML parser allows
Json as_json(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, std::vector<Value>>) {
          Json list = Json::array();
          for (const Value& item : held) list.push_back(as_json(item));
          return list;
        } else {
          return held;
        }
      },
      value);
}
// NOLINTEND(misc-no-recursion)

Json as_json(const Values& values) {
  // Indexing would search all earlier keys.
  Json::object_t object;
  object.reserve(values.size());
  for (const auto& [key, value] : values) object.emplace_back(key, as_json(value));
  return object;
}

std::string to_text(const Value& value) { return json_text(as_json(value)); }

}  // namespace config
}  // namespace camtrig
