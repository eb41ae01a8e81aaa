#pragma once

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
