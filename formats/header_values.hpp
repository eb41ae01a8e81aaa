#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace camtrig {

/// The number that `text` starts with, or 0.
template <class T>
T number_in(std::string_view text) {
  T number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

inline bool is_one_of(int value, std::initializer_list<int> values) {
  return std::ranges::find(values, value) != values.end();
}

/// The depth of samples that are stored in words, given the one that a file states.
constexpr int depth_in_word(std::int64_t stated) {
  return stated > 8 && stated < 16 ? static_cast<int>(stated) : 16;
}

/// A rate that a file states, unless no camera could have it. One that misses a whole number only
/// by rounding, as the inverse of an interval does, is made whole.
inline std::optional<double> valid_rate(double fps) {
  if (!std::isfinite(fps) || fps < 1e-6 || fps > 1e9) return std::nullopt;
  return std::abs(fps - std::round(fps)) < 1e-12 * fps ? std::round(fps) : fps;
}

}  // namespace camtrig
