#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "processing/jobs/command.hpp"
#include "processing/jobs/runner.hpp"

namespace camtrig::jobs {
namespace {

using enum Sighting::Phase;
using Clock = std::chrono::steady_clock;

/// One `squeue` serves all jobs, and no more often than this.
constexpr std::chrono::seconds poll_period{1};

/// Paths reach it as arguments, so neither the shell nor Slurm's % patterns read them.
constexpr const char* script = R"(#!/bin/sh
log=$1
shift
exec "$@" >>"$log" 2>&1
)";

/// Without the variables by which a user's profile would hide our jobs, or change what one is.
std::string ask_slurm(const std::vector<std::string>& command) {
  return output_of(command, {"SQUEUE_ACCOUNT", "SQUEUE_LICENSES", "SQUEUE_NAMES",
                             "SQUEUE_PARTITION", "SQUEUE_QOS", "SCANCEL_ACCOUNT",
                             "SCANCEL_PARTITION", "SCANCEL_QOS", "SCANCEL_STATE", "SCANCEL_WCKEY",
                             "SCANCEL_INTERACTIVE", "SBATCH_ARRAY_INX", "SBATCH_WAIT"});
}

/// Whether sbatch complains of the controller, or of a limit on how many jobs a user may have. Its
/// exit status is 1 whatever the cause.
bool will_pass(std::string_view complaint) {
  constexpr std::array signs{"Unable to contact", "Socket timed out", "Zero Bytes",
                             "standby mode",      "gave no answer",   "SubmitJob"};
  return std::ranges::any_of(
      signs, [&](const char* sign) { return complaint.find(sign) != std::string_view::npos; });
}

/// The supervisor enforces the limits. Slurm's are a little wider, and let it plan.
std::vector<std::string> sbatch_with(const Limits& limits,
                                     const std::vector<std::string>& options) {
  std::vector<std::string> command{
      "sbatch", fmt::format("--time={:.0f}", std::ceil(limits.seconds / 60) + 1)};
  const auto excludes_mem = [](const std::string& option) {
    return option.starts_with("--mem-per-");
  };
  if (limits.bytes > 0 && std::ranges::none_of(options, excludes_mem))
    command.push_back(fmt::format("--mem={}M", (limits.bytes >> 20) + 128));
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

/// An attempt is found by this name, not by Slurm's id, since the daemon may die before it has
/// stored that. The time of submission keeps two queues apart.
std::string slurm_name(const Job& job) {
  return fmt::format("camtrig-{}.{}-{:x}", job.id, job.attempts, std::llround(job.submitted * 1e6));
}

Sighting sighting_of(const std::string& state, const std::string& reason) {
  if (state == "PENDING") return {waiting, fmt::format("in Slurm's queue ({})", reason)};
  if (state == "CANCELLED") return {cancelled};
  for (const char* over : {"COMPLETED", "NODE_FAIL", "BOOT_FAIL", "PREEMPTED"})
    if (state == over) return {gone, state};
  for (const char* fault : {"FAILED", "TIMEOUT", "DEADLINE", "OUT_OF_MEMORY"})
    if (state == fault)
      return {killed, fmt::format("Slurm ended it as {} ({}); every node must see camtrig and "
                                  "jobs.dir under the daemon's paths",
                                  state, reason)};
  return {running};
}

class SlurmRunner final : public Runner {
 public:
  void refresh() override {
    if (Clock::now() < due_) return;
    std::istringstream lines(
        ask_slurm({"squeue", "--me", "--all", "--noheader", "--states=all", "--format=%j %T %r"}));
    sightings_.clear();
    for (std::string line; std::getline(lines, line);) {
      std::string name;
      std::string state;
      std::string reason;
      std::istringstream words(line);
      std::getline(words >> name >> state >> std::ws, reason);
      sightings_[name] = sighting_of(state, reason);
    }
    due_ = Clock::now() + poll_period;
  }

  void start(const Setup& setup, const Job& job, const Attempt& attempt) override {
    const std::filesystem::path script_file = attempt.folder() / "script";
    std::ofstream(script_file) << script;
    std::vector<std::string> command =
        sbatch_with(attempt.order().limits, setup.settings.slurm_options);
    command.insert(command.end(), {"--job-name=" + slurm_name(job), "--no-requeue", "--chdir=/",
                                   "--output=/dev/null", script_file, attempt.log(), setup.program,
                                   "supervise", attempt.folder()});
    try {
      ask_slurm(command);
    } catch (const Error& error) {
      // Should Slurm have taken it after all, it finds no order, or shares the next one's lock.
      if (will_pass(error.what())) throw NotNow("{}", error.what());
      throw;
    }
    sightings_[slurm_name(job)] = sighting_of("PENDING", "just submitted");
  }

  Sighting look(const Job& job, const Attempt& attempt) override {
    const auto found = sightings_.find(slurm_name(job));
    if (found == sightings_.end()) return {gone};
    // A network file system may show the ending late. Slurm forgets a job after some minutes.
    if (found->second.detail == "COMPLETED" && attempt.is_wanted() && !attempt.ending())
      return {running};
    return found->second;
  }

  void hurry(const Job& job, const Attempt& /*attempt*/) override {
    // Asked once for each poll.
    Sighting& sighting = sightings_.at(slurm_name(job));
    if (std::exchange(sighting.detail, "being cancelled") != "being cancelled")
      ask_slurm({"scancel", "--me", "--name=" + slurm_name(job)});
  }

 private:
  std::map<std::string, Sighting> sightings_;
  Clock::time_point due_;
};

}  // namespace

std::unique_ptr<Runner> make_slurm_runner() { return std::make_unique<SlurmRunner>(); }

}  // namespace camtrig::jobs
