#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/schema.hpp"
#include "processing/jobs/job.hpp"

namespace camtrig::jobs {

/// A stage's setting, which only the stage can check.
struct StageSetting {
  std::string key;
  config::Value value;
  std::filesystem::path base;  ///< What its paths are relative to.

  bool operator==(const StageSetting&) const = default;
};

struct StepSettings {
  std::string name;
  std::string stage = name;
  std::optional<std::string> suffix;
  std::string backend = "auto";
  std::vector<StageSetting> set;

  void declare(const config::Section& section);
  bool operator==(const StepSettings&) const = default;
};

/// Stages to run over each new recording, each on the output of the one before.
struct ChainSettings {
  std::string name;
  bool enabled = true;
  std::vector<std::string> cameras;
  std::vector<std::string> rules;
  std::optional<std::filesystem::path> dir;
  int priority = -1;
  std::vector<StepSettings> steps;

  void declare(const config::Section& section);
  bool operator==(const ChainSettings&) const = default;
};

struct JobSettings {
  std::filesystem::path dir = "jobs";
  std::vector<std::filesystem::path> roots;
  std::vector<std::filesystem::path> plugins;
  RunnerKind runner = RunnerKind::local;
  std::vector<std::string> slurm_options;
  std::optional<int> workers;
  double time_limit = 6 * 3600;
  std::optional<std::int64_t> memory_limit;
  bool give_way = true;
  bool share_gpu = false;
  int keep = 10'000;
  std::vector<ChainSettings> chains;

  int jobs_at_once() const { return workers.value_or(runner == RunnerKind::local ? 2 : 100); }
  /// The queue's own files, which no job may touch.
  std::filesystem::path queue_dir() const { return std::filesystem::absolute(dir / "queue"); }

  /// `chains` must first be set from `named_chains`.
  void declare(const config::Section& section);
  bool operator==(const JobSettings&) const = default;
};

/// The chains that `entries` name, with their steps and the keys of their stages, at the defaults.
std::vector<ChainSettings> named_chains(const config::Entries& entries);

/// A job's own limits, which the settings share.
config::Codec<double> time_limit_codec();
config::Codec<std::int64_t> memory_limit_codec();

constexpr double longest_time_limit = 1e8;
constexpr std::int64_t least_memory_limit = 1'000'000;

}  // namespace camtrig::jobs
