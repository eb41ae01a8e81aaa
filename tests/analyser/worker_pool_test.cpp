#include "trigger/cpu/worker_pool.hpp"

#include <algorithm>
#include <vector>

#include "tests/support/checks.hpp"

namespace camtrig::test {
namespace {

TEST(WorkerPool, DoesEachItemOnceWhetherItsThreadsSpinOrSleep) {
  expect_property([] {
    WorkerPool pool(pick(1, 5));
    for (int loop = 0; loop < 8; ++loop) {
      const int threads = pick(1, 6);
      // Plain counts: the thread sanitizer objects if two threads share an item or a seat.
      std::vector<int> done(pick(0, 40));
      std::vector<int> by_seat(threads);
      pool.run(static_cast<int>(done.size()), threads, [&](int item, int seat) {
        ++by_seat.at(seat);
        if (item % 16 == 0) std::this_thread::yield();
        ++done.at(item);
      });
      RC_ASSERT(std::ranges::count(done, 1) == std::ssize(done));
      if (pick(0, 1) == 0) pool.rest();
    }
  });
}

}  // namespace
}  // namespace camtrig::test
