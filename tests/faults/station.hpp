#pragma once

#include <csignal>
#include <functional>
#include <optional>

#include "tests/cli/program.hpp"
#include "tests/faults/audit.hpp"

namespace camtrig::test {

/// Returns once `holds`. Throws Error, which names `what`, if it does not within a minute.
void await(std::string_view what, const std::function<bool()>& holds);

/// The real daemon on a looping clip, in a directory of its own.
class Station {
 public:
  explicit Station(SparkClip played = {});

  /// `settings` override the station's. `environment` holds NAME=VALUE.
  Words command(const char* name, const Words& settings, const Words& environment = {}) const;
  /// Returns once it is armed.
  void start(const Words& settings, const Words& environment = {});
  Outcome stop(int signal = SIGTERM);
  /// A start that only recovers. Returns its log.
  std::string restart();

  /// Runs a client's command.
  json ask(Words arguments) const;
  json camera() const { return ask({"status"}).at("cameras").at(0); }
  FrameNumber trigger() const { return ask({"trigger"}).at("frame"); }
  void await_alarm(const std::string& name, bool raised = true) const;
  void await_frames(std::int64_t count) const;
  /// Returns their audit.
  std::vector<json> await_recordings(const std::filesystem::path& in, std::size_t count) const;

  const SparkClip clip;
  const TempDir dir;
  const std::filesystem::path out = dir / "out";
  std::optional<Process> daemon;

 private:
  std::string address_;
};

}  // namespace camtrig::test
