#include "processing/jobs/supervisor.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/wait.h>

#include <csignal>

#include "config/amount.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "processing/jobs/command.hpp"
#include "processing/jobs/lock_file.hpp"
#include "processing/jobs/stage_process.hpp"

namespace camtrig::jobs {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds tick = 20ms;
/// `camtrig run` kills a stage that ignores a cancel well before this.
constexpr auto time_to_clean_up = 10s;
constexpr std::uint64_t most_log_bytes = 64'000'000;
constexpr std::size_t most_result_bytes = 256 << 10;

std::string result_of(const StageProcess& stage) {
  const std::string result = stage.output(most_result_bytes + 1);
  return result.size() > most_result_bytes ? R"({"omitted": "the result is over 256 KiB"})"
                                           : result;
}

class Supervisor {
 public:
  explicit Supervisor(const fs::path& folder) : attempt_(folder), log_(attempt_.log(), O_RDONLY) {
    sigemptyset(&signals_);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGCHLD}) sigaddset(&signals_, signal);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  void run() {
    const LockFile lock(attempt_.job_lock());
    while (is_wanted() && !lock.try_lock()) sleep();
    // Asked again under the lock: a daemon that gave this attempt up may have started the next.
    if (!is_wanted() || attempt_.ending()) return;
    order_ = attempt_.order();
    if (order_.limits.bytes == 0) order_.limits.bytes = available_memory() / order_.memory_shares;
    spdlog::info("attempt {} starts, with {} and {} at most", attempt_.folder().filename().native(),
                 config::seconds(order_.limits.seconds).text(),
                 config::size_text(order_.limits.bytes));
    log_start_ = log_.size();
    if (const std::optional<Ending> ending = watch(lock)) {
      record(*ending);
      if (ending->is_done) return spdlog::info("done");
      return spdlog::error("failed: {}", ending->text);
    }
    spdlog::info("stopped");
  }

 private:
  /// For a tick, or until a signal.
  void sleep() {
    const timespec timeout{0, tick.count()};
    const int signal = sigtimedwait(&signals_, nullptr, &timeout);
    is_signalled_ |= signal > 0 && signal != SIGCHLD;
  }

  bool is_wanted() const { return !is_signalled_ && attempt_.is_wanted(); }

  std::optional<Ending> watch(const LockFile& lock) {
    StageProcess stage(order_, lock.descriptor());
    const LockFile pause(pause_lock(attempt_.queue_dir()));
    std::optional<std::string> breach;
    std::chrono::duration<double> worked{};
    while (!stage.status() && !breach && is_wanted()) {
      const bool paused = order_.gives_way && pause.is_held_by_another();
      stage.pause(paused);
      const auto before = Clock::now();
      sleep();
      // A far longer tick means that all of the job stood still, as when Slurm suspends it.
      if (!paused) worked += std::min<Clock::duration>(Clock::now() - before, 10 * tick);
      breach = gluttony(stage);
      if (!breach && worked.count() > order_.limits.seconds)
        breach = fmt::format(
            "it ran past its time limit of {}: retry it with --time-limit, or raise "
            "jobs.time_limit",
            config::seconds(order_.limits.seconds).text());
    }
    if (!stage.status()) stop(stage);

    if (stage.status() == 0) return Ending{true, result_of(stage)};
    if (breach) return Ending{false, *breach};
    // Slurm and systemd signal every process of a job, in no set order.
    sleep();
    if (!is_wanted()) return std::nullopt;
    return Ending{false, failure(*stage.status())};
  }

  /// Kills a stage that takes too much of what others need, and says why.
  std::optional<std::string> gluttony(StageProcess& stage) const {
    std::optional<std::string> why;
    if (stage.memory() > order_.limits.bytes)
      why = fmt::format(
          "it took more than its memory limit of {}: retry it with --memory-limit, or raise "
          "jobs.memory_limit",
          config::size_text(order_.limits.bytes));
    if (log_.size() > log_start_ + most_log_bytes)
      why = fmt::format("it wrote more than {} to its log", config::size_text(most_log_bytes));
    if (why) stage.kill_workers();
    return why;
  }

  void stop(StageProcess& stage) {
    stage.cancel();
    for (const auto end = Clock::now() + time_to_clean_up; !stage.status() && Clock::now() < end;) {
      sleep();
      gluttony(stage);
    }
  }

  /// On a full disk it waits for room, since the job would else be run again.
  void record(const Ending& ending) {
    while (true) {
      try {
        return attempt_.end(ending);
      } catch (const std::exception&) {
        if (!is_wanted()) throw;
        sleep();
      }
    }
  }

  std::string failure(int status) const {
    if (WIFSIGNALED(status)) return fmt::format("it was killed by signal {}", WTERMSIG(status));
    constexpr std::uint64_t tail = 16 << 10;
    const std::uint64_t start = std::max(log_start_ + tail, log_.size()) - tail;
    return complaint_in(read_part(attempt_.log(), start, tail));
  }

  Attempt attempt_;
  File log_;
  std::uint64_t log_start_ = 0;
  Order order_;
  sigset_t signals_{};
  bool is_signalled_ = false;
};

}  // namespace

void supervise(const fs::path& folder) { Supervisor(folder).run(); }

}  // namespace camtrig::jobs
