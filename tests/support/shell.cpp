#include "tests/support/shell.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "core/error.hpp"

namespace camtrig::test {

Process::Process(const std::vector<std::string>& arguments) {
  // A child's peak memory starts at its parent's, so that is reset first.
  std::ofstream("/proc/self/clear_refs") << 5;
  const auto out = dir_ / "out";
  const auto err = dir_ / "err";
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  errno = posix_spawnp(&child_, words[0], &files, nullptr, words.data(), environ);
  if (errno != 0) throw Error("cannot run {}: {}", arguments[0], errno_text());
  posix_spawn_file_actions_destroy(&files);
}

Process::~Process() {
  if (child_ == 0) return;
  signal(SIGKILL);
  waitpid(child_, nullptr, 0);
}

std::string Process::await_log(std::string_view text) const {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  std::string log;
  for (; log.find(text) == std::string::npos; log = read_file(dir_ / "err")) {
    if (std::chrono::steady_clock::now() > deadline)
      throw Error("the log never said \"{}\":\n{}", text, log);
    std::this_thread::sleep_for(5ms);
  }
  return log;
}

void Process::signal(int number) const {
  if (child_ != 0) kill(child_, number);
}

Outcome Process::finish() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(child_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(dir_ / "out"),
          read_file(dir_ / "err"), usage.ru_maxrss};
}

Outcome run(const std::vector<std::string>& arguments) { return Process(arguments).finish(); }

}  // namespace camtrig::test
