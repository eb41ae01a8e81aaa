#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>

#include "pipeline/camera_settings.hpp"

namespace camtrig {

/// A real camera that has no pipeline yet, since the size of its frames is known only once it has
/// answered. It is opened in the background until it does. Used by the main thread.
class AwaitedCamera {
 public:
  using Adopt = std::function<void(const CameraSettings&, std::unique_ptr<Source>)>;

  explicit AwaitedCamera(CameraSettings first_settings);

  /// True once `adopt` has taken the camera. Never waits. What goes wrong is logged and tried
  /// again, but a UsageError of the first attempt is thrown.
  bool poll(const Adopt& adopt);

  CameraSettings settings;

 private:
  void attempt(std::chrono::milliseconds pause);

  std::future<std::unique_ptr<Source>> opening_;
  std::string fault_;  ///< The latest; empty during the first attempt.
};

}  // namespace camtrig
