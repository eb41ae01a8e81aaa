#include "processing/host/worker.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/file.hpp"
#include "processing/sdk/c_errors.hpp"

namespace camtrig::stage {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long a cancelled stage may take to end by itself.
constexpr auto grace = 2s;
constexpr int watch_every_ms = 20;

/// Only the pages that an answer fills take up memory.
struct Mailbox {
  Pulse pulse;
  std::size_t answer_bytes = 0;
  std::array<std::uint8_t, 16 << 20> answer;
};

struct Unmap {
  void operator()(Mailbox* mailbox) const { munmap(mailbox, sizeof(Mailbox)); }
};

std::unique_ptr<Mailbox, Unmap> make_mailbox() {
  void* pages =
      mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw Error("cannot start a stage: {}", errno_text());
  return std::unique_ptr<Mailbox, Unmap>(new (pages) Mailbox);
}

/// No exception may unwind into the parent's frames, whose destructors would then run twice.
// NOLINTNEXTLINE(bugprone-exception-escape): one that is not a std::exception is a crash
[[noreturn]] void serve(const std::function<Json(Pulse&)>& work, Mailbox& mailbox,
                        pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  // CBOR, since a path need not be UTF-8.
  std::vector<std::uint8_t> answer;
  const camtrig_error* error = error_from([&] {
    answer = Json::to_cbor({{"value", work(mailbox.pulse)}});
    if (answer.size() > mailbox.answer.size()) throw Error("the stage reported over 16 MB");
  });
  if (error != nullptr)
    answer = Json::to_cbor(
        {{"error", fmt::format("{:.10000}", error->message)}, {"is_usage", error->is_usage}});
  std::ranges::copy(answer, mailbox.answer.begin());
  mailbox.answer_bytes = answer.size();
  std::fflush(stdout);
  _exit(0);
}

/// Returns the status of `worker` once it has ended.
int await(pid_t worker, Pulse& pulse, const Watcher& watcher) {
  std::optional<Clock::time_point> deadline;
  const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, worker, 0)));
  pollfd ended{process.get(), POLLIN};
  int status = 0;
  while (waitpid(worker, &status, WNOHANG) == 0) {
    if (!deadline && !watcher(pulse.done)) {
      pulse.cancelled = true;
      deadline = Clock::now() + grace;
    }
    if (deadline && Clock::now() > *deadline) kill(worker, SIGKILL);
    poll(&ended, 1, watch_every_ms);
  }
  return status;
}

}  // namespace

Json in_worker(const std::string& who, const std::function<Json(Pulse&)>& work,
               const Watcher& watcher) {
  const auto mailbox = make_mailbox();
  const pid_t parent = getpid();
  std::fflush(stdout);
  const pid_t worker = fork();
  if (worker < 0) throw Error("cannot start {}: {}", who, errno_text());
  if (worker == 0) serve(work, *mailbox, parent);

  const int status = await(worker, mailbox->pulse, watcher);
  if (mailbox->pulse.cancelled) throw Error("{} was cancelled, and nothing was written", who);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    throw Error("{} was killed, as happens when memory runs out", who);
  if (WIFSIGNALED(status)) throw Error("{} crashed: {}", who, sigdescr_np(WTERMSIG(status)));
  if (mailbox->answer_bytes == 0)
    throw Error("{} exited with status {} before it was done", who, WEXITSTATUS(status));

  Json answer = Json::from_cbor(std::span(mailbox->answer).first(mailbox->answer_bytes));
  if (answer.contains("error")) {
    const std::string message = answer["error"];
    const camtrig_error error{message.c_str(), answer["is_usage"]};
    throw_if(&error);
  }
  return std::move(answer["value"]);
}

}  // namespace camtrig::stage
