#pragma once

#include <optional>
#include <string>

#include "daemon/cli/commands.hpp"

// The commands under `camtrig job`.

namespace camtrig::cli {

struct JobArguments {
  jobs::JobId id = 0;
  jobs::JobId after = 0;
  int priority = 0;
  std::optional<std::string> time_limit;
  std::optional<std::string> memory_limit;
  std::optional<std::string> state;
  int last = 0;
};

void submit_job(const Arguments& arguments, const JobArguments& job);
void list_jobs(const Arguments& arguments, const JobArguments& job);
void show_job(const Arguments& arguments, const JobArguments& job);
void await_job(const Arguments& arguments, const JobArguments& job);
void print_job_log(const Arguments& arguments, const JobArguments& job);
void cancel_job(const Arguments& arguments, const JobArguments& job);
void retry_job(const Arguments& arguments, const JobArguments& job);

}  // namespace camtrig::cli
