#pragma once

#include <future>
#include <thread>
#include <type_traits>
#include <utility>

namespace camtrig {

/// Runs a slow call that cannot be interrupted. Unlike with std::async, nobody has to wait for it,
/// not even the program's exit, so `work` must own all that it uses.
template <class Work>
std::future<std::invoke_result_t<Work>> detached(Work work) {
  std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

}  // namespace camtrig
