#include <fcntl.h>

#include <csignal>
#include <cstdlib>
#include <map>

#include "formats/child_process.hpp"
#include "processing/jobs/lock_file.hpp"
#include "processing/jobs/runner.hpp"

namespace camtrig::jobs {
namespace {

using enum Sighting::Phase;

/// Cameras use the first card. To CUDA, a list that starts with an absent one is empty.
std::string all_but_the_first_card() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string cards = visible != nullptr ? visible : "0,1";
  const std::size_t comma = cards.find(',');
  return fmt::format("CUDA_VISIBLE_DEVICES={}",
                     comma == std::string::npos ? "" : cards.substr(comma + 1));
}

class LocalRunner final : public Runner {
 public:
  void start(const Setup& setup, const Job& job, const Attempt& attempt) override {
    const File log(attempt.log(), O_WRONLY | O_CREAT | O_APPEND);
    ChildOptions options{
        .output = log.descriptor(), .errors = log.descriptor(), .outlives_owner = true};
    if (!job.sees_cameras_card) options.environment = {all_but_the_first_card()};
    supervisors_.erase(job.id);
    supervisors_.try_emplace(
        job.id, std::vector<std::string>{setup.program, "supervise", attempt.folder()}, options);
  }

  Sighting look(const Job& job, const Attempt& attempt) override {
    const auto child = supervisors_.find(job.id);
    const bool is_ours = child != supervisors_.end();
    if (is_ours && !child->second.ends_within({})) return {running};
    if (exists(attempt.job_lock()) && LockFile(attempt.job_lock()).is_held_by_another())
      return {running};
    Sighting sighting{gone};
    if (is_ours && !child->second.wait())
      sighting = {killed, fmt::format("its supervisor {}", child->second.ending())};
    supervisors_.erase(job.id);
    return sighting;
  }

  // A supervisor sees the withdrawal by itself, unless someone has stopped it.
  void hurry(const Job& job, const Attempt& /*attempt*/) override {
    if (const auto child = supervisors_.find(job.id); child != supervisors_.end())
      child->second.signal(SIGCONT);
  }

 private:
  std::map<JobId, ChildProcess> supervisors_;  ///< Those that this daemon started.
};

}  // namespace

std::unique_ptr<Runner> make_local_runner() { return std::make_unique<LocalRunner>(); }

}  // namespace camtrig::jobs
