#include "formats/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <string_view>
#include <system_error>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// The most that Linux grants without privileges.
constexpr int pipe_bytes = 1 << 20;
constexpr off_t most_message_bytes = 1 << 20;

int checked(int result, const std::string& program) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), program);
  return result;
}

/// Pointers to the words, and a null one after them.
std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> all = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view ours = *entry;
    const auto replaces = [name = ours.substr(0, ours.find('=') + 1)](const std::string& change) {
      return change.starts_with(name);
    };
    if (std::ranges::none_of(changes, replaces)) all.emplace_back(ours);
  }
  return all;
}

/// The child gets `descriptors` as its 0, 1, 2 and so on.
pid_t spawn(const std::vector<std::string>& arguments, const ChildOptions& options,
            const std::vector<int>& descriptors) {
  const std::vector<std::string> environment = environment_with(options.environment);
  const auto count = static_cast<int>(descriptors.size());
  // Copies with high numbers, so that placing one cannot overwrite the next.
  std::vector<Descriptor> copies;
  copies.reserve(count);
  for (const int each : descriptors)
    copies.emplace_back(checked(fcntl(each, F_DUPFD_CLOEXEC, count), arguments[0]));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int number = 0; number < count; ++number)
    posix_spawn_file_actions_adddup2(&files, copies[number].get(), number);
  posix_spawn_file_actions_addclosefrom_np(&files, count);
  if (!options.directory.empty())
    posix_spawn_file_actions_addchdir_np(&files, options.directory.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int failure = posix_spawnp(&id, arguments[0].c_str(), &files, &attributes,
                                   pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), arguments[0]);
  return id;
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, const ChildOptions& options)
    : outlives_owner_(options.outlives_owner) {
  const std::string& program = arguments.at(0);
  std::array<int, 2> ends{};
  Descriptor childs_input;
  if (options.takes_input) {
    // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), program);
    childs_input = Descriptor(ends[0]);
    input_ = Descriptor(ends[1]);
  } else {
    childs_input = Descriptor(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), program));
  }
  Descriptor childs_output;
  if (!options.output) {
    checked(pipe2(ends.data(), O_CLOEXEC), program);
    output_ = Descriptor(ends[0]);
    childs_output = Descriptor(ends[1]);
    fcntl(output_.get(), F_SETPIPE_SZ, pipe_bytes);
  }
  // A file in memory: a second pipe could fill up and stall the child.
  if (!options.errors) errors_ = Descriptor(checked(memfd_create("stderr", MFD_CLOEXEC), program));

  std::vector descriptors{childs_input.get(), options.output.value_or(childs_output.get()),
                          options.errors.value_or(errors_.get())};
  if (options.channel) descriptors.push_back(*options.channel);
  id_ = spawn(arguments, options, descriptors);
  // This cannot run out of descriptors, since `spawn` has just closed some.
  end_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
}

ChildProcess::~ChildProcess() {
  if (outlives_owner_ && !ends_within({})) return;
  signal(SIGKILL);
  wait();
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t put =
        TEMP_FAILURE_RETRY(send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (put < 0) return false;
    bytes = bytes.subspan(put);
  }
  return true;
}

std::size_t ChildProcess::read(std::span<std::byte> into) {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = TEMP_FAILURE_RETRY(::read(output_.get(), &into[done], into.size() - done));
    if (got < 0) throw Error("cannot read from a child process: {}", errno_text());
    if (got == 0) break;
    done += got;
  }
  return done;
}

std::string ChildProcess::read_text(std::size_t count) {
  std::string text(count, '\0');
  text.resize(read(std::as_writable_bytes(std::span(text))));
  return text;
}

void ChildProcess::signal(int number) const {
  if (!wait_status_) kill(-id_, number);
}

bool ChildProcess::ends_within(std::chrono::milliseconds limit) const {
  pollfd end{.fd = end_.get(), .events = POLLIN};
  const auto timeout = static_cast<int>(std::clamp<std::int64_t>(limit.count(), 0, INT_MAX));
  return TEMP_FAILURE_RETRY(poll(&end, 1, timeout)) > 0;
}

bool ChildProcess::wait() {
  if (!wait_status_) {
    close_input();
    output_ = Descriptor();
    TEMP_FAILURE_RETRY(waitpid(id_, &wait_status_.emplace(), 0));
  }
  return *wait_status_ == 0;
}

int ChildProcess::status() const {
  const int status = wait_status_.value();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string ChildProcess::ending() const {
  const int status = wait_status_.value();
  if (!WIFSIGNALED(status)) return fmt::format("ended with status {}", WEXITSTATUS(status));
  const char* name = sigdescr_np(WTERMSIG(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), name ? name : "real-time");
}

std::string ChildProcess::messages() const {
  std::string text(std::clamp<off_t>(lseek(errors_.get(), 0, SEEK_END), 0, most_message_bytes), 0);
  text.resize(std::max<ssize_t>(0, pread(errors_.get(), text.data(), text.size(), 0)));
  return text;
}

}  // namespace camtrig
