#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/codec.hpp"
#include "core/error.hpp"

namespace camtrig::config {

/// A setting, bound to the variable that holds it.
struct Field {
  std::string key;
  std::string accepts;
  std::string help;
  std::function<bool(const Entry&)> assign;  ///< False if the value is not acceptable.
  std::function<Value()> value;
};

using Schema = std::vector<Field>;

/// Where the code that owns some settings declares them. A variable's initial value is its default.
class Section {
 public:
  explicit Section(Schema& schema, std::string prefix = "")
      : schema_(&schema), prefix_(std::move(prefix)) {}

  Section under(const std::string& name) const { return Section(*schema_, prefix_ + name + "."); }

  /// `target` is a T, or an optional T whose help says what holds when it is not given.
  template <class T, class Target>
  void add(const std::string& key, Target& target, const Codec<T>& codec, std::string help) const {
    schema_->push_back({prefix_ + key, codec.accepts, std::move(help),
                        [&target, codec](const Entry& entry) {
                          const std::optional<T> read = codec.read(entry);
                          if (read) target = *read;
                          return read.has_value();
                        },
                        [&target, codec] {
                          const std::optional<T> held = target;
                          return held ? codec.write(*held) : Value{};
                        }});
  }

 private:
  Schema* schema_;
  std::string prefix_;
};

/// Stores each entry in its variable. Throws UsageError at an unknown key or a wrong value.
void assign(const Schema& schema, const Entries& entries);

Values values_of(const Schema& schema);

/// The refusal of a setting that is well-formed but cannot work.
template <class... Args>
UsageError refusal(const std::string& key, const std::string& value,
                   fmt::format_string<Args...> why, Args&&... args) {
  return UsageError("{} = {:.200}: {}", key, value, fmt::format(why, std::forward<Args>(args)...));
}

}  // namespace camtrig::config
