#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace camtrig::jobs {

using JobId = std::int64_t;

enum class State : std::uint8_t { queued, running, done, failed, cancelled };
inline constexpr std::array state_names{"queued", "running", "done", "failed", "cancelled"};

constexpr bool is_final(State state) { return state != State::queued && state != State::running; }
constexpr const char* name_of(State state) { return state_names.at(static_cast<int>(state)); }

enum class RunnerKind : std::uint8_t { local, slurm };
inline constexpr std::array runner_names{"local", "slurm"};

/// 0 leaves a limit to the settings.
struct Limits {
  double seconds = 0;
  std::int64_t bytes = 0;
};

/// What `camtrig run` is to do.
struct Task {
  std::string stage;
  std::filesystem::path input;
  std::filesystem::path output;
  std::vector<std::string> settings;  ///< KEY=VALUE
  std::string backend = "auto";
  bool force = false;
};

/// Such an input names no file.
inline bool is_simulated(const std::filesystem::path& input) {
  return input.native().starts_with("sim:");
}

struct Job {
  JobId id = 0;
  Task task;                       ///< Its paths are absolute.
  std::vector<std::string> reads;  ///< Every path that the task reads.
  std::vector<std::string> writes;
  bool wants_gpu = false;
  int priority = 0;
  Limits limits;
  JobId after = 0;  ///< Must be done first; 0 is none.
  std::string chain;

  State state = State::queued;
  std::string error;
  std::string note;
  std::string result;   ///< JSON.
  double progress = 0;  ///< Stored only once it has ended.
  double submitted = 0;
  double started = 0;
  double finished = 0;

  int attempts = 0;
  int interruptions = 0;
  /// Who has the latest attempt, from just before it is handed over until it is known to be over.
  std::optional<RunnerKind> runner;
  bool sees_cameras_card = false;
  bool cancelling = false;
};

/// The clock of a job's times: seconds since 1970.
inline double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace camtrig::jobs
