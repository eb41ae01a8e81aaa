#include "processing/jobs/stage_process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "core/error.hpp"
#include "processing/jobs/processes.hpp"

namespace camtrig::jobs {
namespace {

/// From now on any other thread that wakes takes this one's core at once, and its disk.
void give_way() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  // From <linux/ioprio.h>, which does not compile as C++.
  constexpr int of_process = 1;
  constexpr int idle_class = 3 << 13;
  syscall(SYS_ioprio_set, of_process, 0, idle_class);
}

/// In the child of `supervisor`. posix_spawn could do few of these things.
[[noreturn]] void become(Order order, int output, int lock, pid_t supervisor) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != supervisor) _exit(1);
  dup2(output, STDOUT_FILENO);
  fcntl(lock, F_SETFD, 0);
  // The service's raised priority is for capture.
  if (getpriority(PRIO_PROCESS, 0) < 0) setpriority(PRIO_PROCESS, 0, 0);
  if (order.gives_way) give_way();
  // Should memory run out before its limit is seen, the kernel kills this and not the daemon.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // Gigabytes of core dump would take the recorder's disk.
  const rlimit nothing{};
  setrlimit(RLIMIT_CORE, &nothing);

  std::vector<char*> words(order.command.size() + 1);
  for (std::size_t i = 0; i < order.command.size(); ++i) words[i] = order.command[i].data();
  execv(words[0], words.data());
  fmt::print(stderr, "camtrig: cannot run {}: {}\n", words[0], errno_text());
  _exit(1);
}

void signal_all(int signal, pid_t except = 0) {
  for (const pid_t process : descendants(getpid()))
    if (process != except) kill(process, signal);
}

}  // namespace

StageProcess::StageProcess(const Order& order, int lock) {
  if (!std::filesystem::exists("/proc/thread-self/children"))
    throw Error("a job cannot be kept to its limits: the kernel needs CONFIG_PROC_CHILDREN");
  // Orphans become our children, so none escapes the limits or the end.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t supervisor = getpid();
  id_ = fork();
  if (id_ < 0) throw Error("cannot start a process: {}", errno_text());
  if (id_ == 0) become(order, output_.descriptor(), lock, supervisor);
}

// NOLINTNEXTLINE(bugprone-exception-escape): without /proc nothing would have started
StageProcess::~StageProcess() {
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended != 0) continue;
    signal_all(SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::optional<int> StageProcess::status() {
  int status = 0;
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
    if (ended == id_) status_ = status;
  return status_;
}

std::int64_t StageProcess::memory() {
  // Finding the family means a file for each thread, so once it has formed that is done less often.
  ++looks_;
  if (looks_ < 16 || looks_ % 16 == 0) family_ = descendants(getpid());
  return memory_of(family_);
}

void StageProcess::pause(bool paused) {
  if (std::exchange(paused_, paused) != paused) signal_all(paused ? SIGSTOP : SIGCONT);
}

void StageProcess::cancel() {
  if (!status_) kill(id_, SIGTERM);
  signal_all(SIGCONT);
}

void StageProcess::kill_workers() const { signal_all(SIGKILL, id_); }

}  // namespace camtrig::jobs
