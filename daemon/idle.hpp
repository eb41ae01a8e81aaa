#pragma once

#include <chrono>
#include <functional>
#include <future>

namespace camtrig {

/// Is called over and over while the main thread waits for a slow step. It tends the rig, and may
/// serve a request.
using Idle = std::function<void()>;

template <class T>
T await(std::future<T> result, const Idle& idle) {
  // Most results come sooner than `idle` would return.
  result.wait_for(std::chrono::milliseconds(20));
  while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) idle();
  return result.get();
}

}  // namespace camtrig
