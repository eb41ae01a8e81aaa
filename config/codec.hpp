#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/amount.hpp"
#include "config/entries.hpp"
#include "core/region.hpp"

namespace camtrig::config {

/// A setting's type, unit and range.
template <class T>
struct Codec {
  std::string accepts;  ///< Completes "expected ...".
  std::function<std::optional<T>(const Entry&)> read;
  std::function<Value(const T&)> write;
};

Codec<bool> flag();
Codec<int> integer(int low, int high, const std::string& unit = "");
Codec<double> number(double low, double high, const std::string& unit = "");
Codec<std::string> text();
Codec<std::filesystem::path> path();
Codec<Region> region();
/// A time or a number of frames.
Codec<Amount> length();
/// A length or a number of bytes.
Codec<Amount> length_or_size();
/// One of `names`, as its index.
Codec<int> choice_index(const std::vector<std::string>& names);

/// A list of up to 256 items, or of exactly `size`.
template <class T>
Codec<std::vector<T>> list(const Codec<T>& item, std::string accepts,
                           std::optional<std::size_t> size = {}) {
  return {std::move(accepts),
          [item, size](const Entry& entry) -> std::optional<std::vector<T>> {
            const auto* values = std::get_if<std::vector<Value>>(&entry.value);
            if (values == nullptr || values->size() > 256 ||
                values->size() != size.value_or(values->size()))
              return std::nullopt;
            std::vector<T> items;
            for (const Value& value : *values) {
              const std::optional<T> read = item.read({.value = value, .base = entry.base});
              if (!read) return std::nullopt;
              items.push_back(*read);
            }
            return items;
          },
          [item](const std::vector<T>& items) {
            std::vector<Value> values(items.size());
            std::ranges::transform(items, values.begin(), item.write);
            return Value(values);
          }};
}

/// An enumeration whose values count from 0 in the order of `names`.
template <class Enum>
Codec<Enum> choice(const std::vector<std::string>& names) {
  const Codec<int> index = choice_index(names);
  return {index.accepts,
          [index](const Entry& entry) -> std::optional<Enum> {
            if (const auto chosen = index.read(entry)) return static_cast<Enum>(*chosen);
            return std::nullopt;
          },
          [index](const Enum& chosen) { return index.write(static_cast<int>(chosen)); }};
}

}  // namespace camtrig::config
