#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <string>

#include "pipeline/camera_settings.hpp"

namespace camtrig {

/// A source that has no pipeline yet, since the size of its frames is known only once it has
/// answered. It is opened in the background until it does. Used by the main thread.
class AwaitedCamera {
 public:
  explicit AwaitedCamera(const CameraSettings& settings);

  /// The source, once it is open. Never waits. Throws the Error of an attempt that has failed. A
  /// little after either, it makes the next attempt.
  std::unique_ptr<Source> poll();

 private:
  SourceSettings source_;
  std::string prefix_;
  std::future<std::unique_ptr<Source>> opening_;
  std::chrono::steady_clock::time_point next_attempt_;
};

}  // namespace camtrig
