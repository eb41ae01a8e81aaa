#pragma once

#include <string>
#include <string_view>
#include <vector>

// A list of texts as one, each ended by NUL. Unlike JSON, that keeps a file name that is not UTF-8.

namespace camtrig::jobs {

inline std::string join_words(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) joined.append(word).push_back('\0');
  return joined;
}

inline std::vector<std::string> split_words(std::string_view joined) {
  std::vector<std::string> words;
  for (std::size_t end = 0; (end = joined.find('\0')) != std::string_view::npos;
       joined.remove_prefix(end + 1))
    words.emplace_back(joined.substr(0, end));
  return words;
}

}  // namespace camtrig::jobs
