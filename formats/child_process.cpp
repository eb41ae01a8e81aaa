#include "formats/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "core/error.hpp"

namespace camtrig {
namespace {

/// The most that Linux grants without privileges.
constexpr int pipe_bytes = 1 << 20;

pid_t spawn(const std::vector<std::string>& arguments, int output, int errors) {
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  posix_spawnattr_t options;
  posix_spawnattr_init(&options);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&options, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&options, &signals);
  posix_spawnattr_setflags(&options,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t id = 0;
  const int failure = posix_spawnp(&id, words[0], &files, &options, words.data(), environ);
  posix_spawnattr_destroy(&options);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), arguments[0]);
  return id;
}

}  // namespace

// Standard error goes to a file in memory: a second pipe could fill up and stall the child.
ChildProcess::ChildProcess(const std::vector<std::string>& arguments)
    : errors_(memfd_create("stderr", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  if (errors_.get() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), arguments[0]);
  output_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  fcntl(output_.get(), F_SETPIPE_SZ, pipe_bytes);
  id_ = spawn(arguments, childs_end.get(), errors_.get());
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) kill(-id_, SIGKILL);
  wait();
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

bool ChildProcess::wait() {
  if (id_ == 0) return succeeded_;
  output_ = Descriptor();
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  id_ = 0;
  return succeeded_ = status == 0;
}

std::string ChildProcess::messages() const {
  std::string text(lseek(errors_.get(), 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(0, pread(errors_.get(), text.data(), text.size(), 0)));
  return text;
}

}  // namespace camtrig
