#include "formats/child_process.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>

#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace camtrig::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(ChildProcess, HasItsOwnGroupAndNoBlockedSignals) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  ChildProcess child({"cat", "/proc/self/stat", "/proc/self/status"});
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
  const std::string facts = child.read_text(10'000);
  EXPECT_THAT(facts, HasSubstr(fmt::format(" {} {} ", getpid(), std::stoi(facts))));
  EXPECT_THAT(facts, HasSubstr("SigBlk:\t0000000000000000"));
}

TEST(ChildProcess, EndsWithItsOwner) {
  std::make_unique<ChildProcess>(std::vector<std::string>{"sleep", "1000"}).reset();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(ChildProcess, OutlivesItsOwnerIfAsked) {
  const pid_t id = ChildProcess({"sleep", "1000"}, {.outlives_owner = true}).id();
  EXPECT_EQ(waitpid(id, nullptr, WNOHANG), 0);
  kill(id, SIGKILL);
  waitpid(id, nullptr, 0);
}

TEST(ChildProcess, GetsItsEnvironmentDirectoryAndDescriptors) {
  const TempDir dir;
  const File log(dir / "log", O_WRONLY | O_CREAT | O_APPEND);
  const Descriptor not_for_it(fcntl(log.descriptor(), F_DUPFD, 9));
  ChildProcess child({"sh", "-c", "echo $HOME; ls >&2; echo three >&3; test ! -e /dev/fd/9"},
                     {.environment = {"HOME=away"},
                      .directory = dir.path(),
                      .output = log.descriptor(),
                      .errors = log.descriptor(),
                      .channel = log.descriptor()});
  EXPECT_TRUE(child.wait());
  EXPECT_EQ(read_file(dir / "log"), "away\nlog\nthree\n");
}

TEST(ChildProcess, TakesInputUntilItEnds) {
  ChildProcess child({"sh", "-c", "head -c 3; echo enough >&2; exit 7"}, {.takes_input = true});
  const std::string letters(8 << 20, 'a');
  EXPECT_FALSE(child.write(std::as_bytes(std::span(letters))));
  EXPECT_EQ(child.read_text(9), "aaa");
  EXPECT_FALSE(child.wait());
  EXPECT_EQ(child.status(), 7);
  EXPECT_EQ(child.ending(), "ended with status 7");
  EXPECT_EQ(child.messages(), "enough\n");
}

TEST(ChildProcess, CanBeStoppedAtATimeLimit) {
  ChildProcess child({"sleep", "1000"});
  EXPECT_FALSE(child.ends_within(5ms));
  child.signal(SIGTERM);
  EXPECT_TRUE(child.ends_within(1min));
  child.wait();
  EXPECT_EQ(child.status(), 128 + SIGTERM);
  EXPECT_EQ(child.ending(), "was killed by signal 15 (Terminated)");
}

}  // namespace
}  // namespace camtrig::test
