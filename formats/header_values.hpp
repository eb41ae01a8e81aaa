#pragma once

#include <charconv>
#include <cmath>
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

/// A rate that a file states, unless no camera could have it. One that misses a whole number only
/// by rounding, as the inverse of an interval does, is made whole.
inline std::optional<double> valid_rate(double fps) {
  if (!std::isfinite(fps) || fps < 1e-6 || fps > 1e9) return std::nullopt;
  return std::abs(fps - std::round(fps)) < 1e-12 * fps ? std::round(fps) : fps;
}

}  // namespace camtrig
