#include "processing/jobs/chains.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "config/value_json.hpp"
#include "processing/jobs/stage_calls.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;

constexpr const char* stand_in = "RECORDING_NAME";

Submission submission_for(const StepSettings& step, const fs::path& input, const fs::path& dir) {
  if (!step.suffix) throw UsageError(R"(say what it writes, as in suffix = ".tif")");
  Submission submission{.task = {.stage = step.stage,
                                 .input = input,
                                 .output = dir / (stand_in + *step.suffix),
                                 .backend = step.backend}};
  for (const StageSetting& setting : step.set)
    submission.settings.push_back(
        {fmt::format("{}={}", setting.key, config::to_text(setting.value)),
         absolute(setting.base / ".")});
  return submission;
}

}  // namespace

Chain::Chain(const Setup& setup, ChainSettings settings) : settings_(std::move(settings)) {
  if (settings_.steps.empty())
    throw UsageError("jobs.chain.{0} has no step: add a table such as [jobs.chain.{0}.step.export]",
                     name());
  const fs::path dir = absolute(settings_.dir.value_or(setup.settings.dir / "results" / name()));
  fs::path input = fmt::format("{}.cine", stand_in);
  for (const StepSettings& step : settings_.steps) {
    try {
      if (step.suffix &&
          std::ranges::count(settings_.steps, step.suffix, &StepSettings::suffix) > 1)
        throw UsageError("another step writes {} too: give each its own suffix", *step.suffix);
      Job& job = patterns_.emplace_back(plan_job(setup, submission_for(step, input, dir)));
      job.priority = settings_.priority;
      job.chain = name();
      input = job.task.output;
    } catch (const Error& error) {
      throw UsageError("jobs.chain.{}.step.{}: {}", name(), step.name, error.what());
    }
  }
}

bool Chain::takes(const Recording& recording) const {
  const std::vector<std::string>& cameras = settings_.cameras;
  const std::vector<std::string>& rules = settings_.rules;
  return (cameras.empty() || std::ranges::count(cameras, recording.camera) > 0) &&
         (rules.empty() || std::ranges::find_first_of(rules, recording.rules) != rules.end());
}

std::vector<Job> Chain::jobs_for(const Recording& recording) const {
  const auto named = [&](const std::string& path) -> std::string {
    if (path == patterns_.front().task.input) return absolute(recording.path);
    return boost::replace_last_copy(path, stand_in, recording.path.stem().native());
  };
  std::vector<Job> jobs = patterns_;
  for (Job& job : jobs) {
    job.task.input = named(job.task.input);
    job.task.output = named(job.task.output);
    for (auto* paths : {&job.reads, &job.writes})
      std::ranges::transform(*paths, paths->begin(), named);
  }
  return jobs;
}

}  // namespace camtrig::jobs
