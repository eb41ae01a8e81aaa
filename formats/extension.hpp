#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace camtrig {

/// Of ASCII letters only, so that other scripts stay intact.
constexpr char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string in_lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), lower_case);
  return text;
}

/// ".tif" for "Clip.TIF".
inline std::string extension_of(const std::filesystem::path& path) {
  return in_lower_case(path.extension());
}

}  // namespace camtrig
