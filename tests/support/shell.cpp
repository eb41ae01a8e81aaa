#include "tests/support/shell.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {

Outcome run(const std::vector<std::string>& arguments) {
  const TempDir dir;
  const auto out = dir / "out";
  const auto err = dir / "err";
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (const std::string& word : arguments) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  errno = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ);
  if (errno != 0) throw Error("cannot run {}: {}", arguments[0], errno_text());
  posix_spawn_file_actions_destroy(&files);

  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err), usage.ru_maxrss};
}

}  // namespace camtrig::test
