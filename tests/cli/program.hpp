#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/checks.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {

using Words = std::vector<std::string>;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// The command line that runs the camtrig built beside this test, with --set for each of
/// `settings`.
inline Words camtrig(Words arguments, const Words& settings = {}) {
  arguments.insert(arguments.begin(),
                   std::filesystem::read_symlink("/proc/self/exe").replace_filename("camtrig"));
  // So that daemons of several tests can run at once.
  if (arguments.size() > 1 && (arguments[1] == "serve" || arguments[1] == "demo"))
    arguments.insert(arguments.begin() + 2, {"--set", "control={listen=0,web=0}"});
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  return arguments;
}

/// What a command prints with --json. Throws Error if it fails.
inline json answer(Words arguments, const Words& settings = {}) {
  arguments.emplace_back("--json");
  const Outcome outcome = run(camtrig(arguments, settings));
  if (outcome.status != 0) throw Error("camtrig failed: {}", outcome.err);
  return json::parse(outcome.out);
}

/// Expects a short message that holds `cause`, and nothing that reads as a result.
inline void expect_refusal(const Words& command, int status, const std::string& cause) {
  SCOPED_TRACE(testing::PrintToString(command));
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr(cause));
  EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("(no| 0) events")));
  EXPECT_LT(outcome.err.size(), 2000);
}

/// A rule that is true in every frame, and so fires in the first.
inline const std::string always_true = "rule.brightness={below=255,min_pixels=1}";

/// Saves the first `frames` of a small simulated clip in `dir`, and returns the recording's path.
inline std::filesystem::path make_recording(const std::filesystem::path& dir, int frames) {
  const json scan =
      answer({"scan", "sim:still", "--out", dir},
             {always_true, "sim={width=64,height=48}", fmt::format("sim.frames={}", frames)});
  return scan.at("events").at(0).at("path").get<std::string>();
}

}  // namespace camtrig::test
