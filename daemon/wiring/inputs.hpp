#pragma once

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "daemon/wiring/gpio.hpp"
#include "pipeline/camera_settings.hpp"
#include "pipeline/group.hpp"

namespace camtrig::wiring {

/// One camera's trigger inputs, each watched by a thread that summons the camera's group.
class Inputs {
 public:
  /// `on_fault` is called again and again, on those threads, while an input does not work.
  Inputs(const CameraSettings& camera, std::shared_ptr<Group> group, std::function<void()> on_fault,
         const Gpio& gpio = {});

 private:
  struct Knock {
    UtcTime instant;
    std::string what;
    bool asks_for_trigger = true;
  };
  using Wait = std::function<std::optional<Knock>()>;

  void start(const char* input, Wait wait);
  void watch(const char* input, const Wait& wait, const std::stop_token& stop) const;

  std::string camera_;
  std::chrono::microseconds holdoff_;
  std::shared_ptr<Group> group_;
  std::function<void()> on_fault_;
  std::vector<std::jthread> threads_;
};

}  // namespace camtrig::wiring
