#include "processing/jobs/stage_calls.hpp"

#include <nlohmann/json.hpp>

#include "config/value_json.hpp"
#include "processing/jobs/attempt.hpp"
#include "processing/jobs/command.hpp"
#include "processing/jobs/confinement.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_settings_bytes = 100'000;

std::vector<std::string> camtrig(const Setup& setup, const char* command) {
  std::vector<std::string> words{setup.program, command, "--json"};
  for (const fs::path& folder : setup.settings.plugins)
    words.push_back(fmt::format("--plugins={}", absolute(folder).native()));
  return words;
}

/// A word of a command line ends at a NUL, so what is checked here would differ from what runs.
void require_plain(const Submission& submission) {
  std::string all =
      submission.task.stage + submission.task.backend + submission.task.input.native();
  for (const Assignment& setting : submission.settings) all += setting.text + setting.base.native();
  if (all.find('\0') != std::string::npos) throw UsageError("a job's text may not hold a NUL");
  if (all.size() > most_settings_bytes || submission.settings.size() > 1000)
    throw UsageError("a job's settings are too long: use at most 1000, of 100 kB in all");
  if (submission.task.stage.empty() || submission.task.stage.starts_with('-'))
    throw UsageError("name the job's stage: `camtrig stages` lists them");
}

/// Makes a path absolute, since `camtrig run` knows of only one folder to start from.
void add_setting(Task& task, const Assignment& assignment, const StageDescription& stage,
                 const fs::path& start) {
  task.settings.push_back(assignment.text);
  for (config::Entry entry : config::parse_assignment(assignment.text)) {
    entry.base = start / assignment.base;
    const auto setting =
        std::ranges::find(stage.settings, entry.key, &StageDescription::Setting::key);
    if (setting == stage.settings.end() || !setting->is_path) continue;
    if (const std::optional<fs::path> path = config::path().read(entry))
      task.settings.push_back(fmt::format("{}={}", entry.key, config::to_text(path->native())));
  }
}

}  // namespace

std::vector<StageDescription> describe_stages(const Setup& setup, const std::string& only) {
  std::vector<std::string> command = camtrig(setup, "stages");
  if (!only.empty()) command.insert(command.end(), {"--", only});
  std::vector<StageDescription> stages;
  for (const Json& stage : Json::parse(output_of(command))) {
    stages.push_back(
        {stage.at("name"), stage.at("summary"), stage.value("error", ""), stage.at("gpu")});
    for (const Json& setting : stage.at("settings"))
      stages.back().settings.push_back({setting.at("key"), setting.at("accepts"),
                                        setting.at("help"), json_text(setting.at("default")),
                                        setting.at("is_path")});
  }
  return stages;
}

Job plan_job(const Setup& setup, const Submission& submission) {
  require_plain(submission);
  const Confinement confinement(setup);
  Job job{.task = submission.task,
          .priority = submission.priority,
          .limits = submission.limits,
          .after = submission.after};
  Task& task = job.task;
  if (!is_simulated(task.input)) task.input = confinement.readable(task.input);
  task.output = confinement.writable(task.output);
  if (task.output == task.input)
    throw UsageError("it would replace its own input, {}: choose another output",
                     task.input.native());

  const StageDescription stage = describe_stages(setup, task.stage).at(0);
  if (!stage.error.empty()) throw Error("{}", stage.error);
  if (!stage.has_gpu && (task.backend == "gpu" || task.backend == "both"))
    throw Error("the stage {} has no GPU module: try --backend cpu", stage.name);
  for (const Assignment& setting : submission.settings)
    add_setting(task, setting, stage, setup.recording_dirs.front());
  job.wants_gpu = stage.has_gpu && task.backend != "cpu";

  const Json plan = Json::parse(output_of(run_command(setup, task, "--check")));
  task.settings = plan.at("assignments");
  job.reads = plan.at("reads");
  job.writes = plan.at("writes");
  // These two have been checked. They are added as they are, since the plan's JSON alters a name
  // that is not UTF-8.
  std::erase(job.reads, task.input.native());
  std::erase(job.writes, task.output.native());
  confinement.admit(job);
  if (!is_simulated(task.input)) job.reads.push_back(task.input);
  job.writes.push_back(task.output);
  return job;
}

std::vector<std::string> run_command(const Setup& setup, const Task& task, std::string option) {
  std::vector<std::string> words = camtrig(setup, "run");
  words.insert(words.end(),
               {std::move(option), "--out=" + task.output.native(), "--backend=" + task.backend});
  if (task.force) words.emplace_back("--force");
  for (const std::string& setting : task.settings) words.push_back("--set=" + setting);
  words.insert(words.end(), {"--", task.stage, task.input});
  return words;
}

fs::path preview_of(const Setup& setup, const Job& job) {
  const Confinement confinement(setup);
  const Json result = Json::parse(job.result, nullptr, false);
  if (result.contains("preview") && result["preview"].is_string())
    return confinement.readable(result["preview"].get<std::string>());
  fs::path picture = job_folder(setup.settings.queue_dir(), job.id) / "preview.png";
  if (!exists(picture))
    output_of(run_command(setup, {"export", confinement.readable(job.task.output), picture},
                          "--set=last=0"));
  return picture;
}

}  // namespace camtrig::jobs
