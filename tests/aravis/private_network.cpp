#include "tests/aravis/private_network.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "tests/support/shell.hpp"

namespace camtrig::test {

void enter_private_network() {
  static bool entered = false;
  if (entered) return;
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) {
    // As in a chroot or most containers. Only CI must have one; CTest shows the status as a skip.
    constexpr int skipped = 77;
    fmt::print(stderr, "cannot make a network namespace, and Aravis must not run outside one: {}\n",
               errno_text());
    std::_Exit(std::getenv("CI") == nullptr ? skipped : 1);  // NOLINT(concurrency-mt-unsafe)
  }
  std::ofstream("/proc/self/uid_map") << fmt::format("0 {} 1", user);
  std::ofstream("/proc/self/setgroups") << "deny";
  std::ofstream("/proc/self/gid_map") << fmt::format("0 {} 1", group);
  for (const Outcome& step : {run({"ip", "link", "set", "lo", "up"}),
                              run({"ip", "address", "add", "127.0.0.2/8", "dev", "lo"}),
                              run({"ip", "address", "add", "127.0.0.3/8", "dev", "lo"})})
    if (step.status != 0) throw Error("cannot set loopback up: {}", step.err);
  entered = true;
}

}  // namespace camtrig::test
