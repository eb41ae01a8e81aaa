#include "processing/parallel/parallel.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "core/error.hpp"

namespace camtrig {

void parallel_for(int count, const std::function<void(int)>& body) {
  // Or a thread that waits here could take up a long item of the conveyor that it works for.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, body); });
  // Once another thread has failed, TBB skips what is left of the loop without a word.
  if (tbb::is_current_task_group_canceling()) throw Error("stopped by a failure elsewhere");
}

void Conveyor::run() const {
  using tbb::filter_mode;
  int items = 0;
  const auto first = [&](tbb::flow_control& flow) {
    const int lane = items++ % lanes;
    if (!fetch(lane)) flow.stop();
    return lane;
  };
  const auto second = [&](int lane) {
    work(lane);
    return lane;
  };
  tbb::parallel_pipeline(lanes,
                         tbb::make_filter<void, int>(filter_mode::serial_in_order, first) &
                             tbb::make_filter<int, int>(filter_mode::parallel, second) &
                             tbb::make_filter<int, void>(filter_mode::serial_in_order, deliver));
}

}  // namespace camtrig
