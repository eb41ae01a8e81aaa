#pragma once

#include <set>

#include "tests/cli/program.hpp"

namespace camtrig::test {

inline const std::filesystem::path test_stages = CAMTRIG_BUILD "/lib/test_stages";

/// The arguments that run the stage of faulty_stage.cpp.
inline Words faulty(const std::string& out, const Words& more = {},
                    const std::string& input = "sim:still") {
  Words words{"run", "faulty", input, "--out", out};
  words.insert(words.end(), more.begin(), more.end());
  words.insert(words.end(), {"--plugins", test_stages});
  return words;
}

using Names = std::set<std::string>;

inline Names names_in(const std::filesystem::path& folder) {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.insert(entry.path().filename());
  return names;
}

}  // namespace camtrig::test
