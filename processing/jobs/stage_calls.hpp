#pragma once

#include <string>
#include <vector>

#include "config/value.hpp"
#include "processing/jobs/setup.hpp"

// What the queue asks of stages. Each call runs camtrig, since the daemon never loads a plug-in.

namespace camtrig::jobs {

struct StageDescription {
  struct Setting {
    std::string key;
    std::string accepts;
    std::string help;
    std::string default_json;
    bool is_path = false;
  };

  std::string name;
  std::string summary;
  std::string error;  ///< Why it cannot be used, or "".
  bool has_gpu = false;
  std::vector<Setting> settings;
};

/// All stages, or with `only` that one.
std::vector<StageDescription> describe_stages(const Setup& setup, const std::string& only = "");

struct Assignment {
  std::string text;            ///< KEY=VALUE
  std::filesystem::path base;  ///< Where a relative path in it starts.
};

struct Submission {
  Task task;  ///< Without settings.
  std::vector<Assignment> settings;
  int priority = 0;
  Limits limits;
  JobId after = 0;
};

/// The job, once the stage has accepted its settings and all its paths are allowed. Throws
/// UsageError if not. Its input need not exist yet.
Job plan_job(const Setup& setup, const Submission& submission);

/// `camtrig run` for `task`, with one more option.
std::vector<std::string> run_command(const Setup& setup, const Task& task, std::string option);

/// The PNG that a done job's stage named, or else the first frame of its output, made once.
std::filesystem::path preview_of(const Setup& setup, const Job& job);

}  // namespace camtrig::jobs
