#include "daemon/awaited_camera.hpp"

#include <spdlog/spdlog.h>

#include "core/detached.hpp"

namespace camtrig {

using namespace std::chrono_literals;

AwaitedCamera::AwaitedCamera(CameraSettings first_settings) : settings(std::move(first_settings)) {
  spdlog::info("{}: opening {}", settings.name, *settings.source.source);
  attempt(0ms);
}

bool AwaitedCamera::poll(const Adopt& adopt) {
  if (opening_.wait_for(0s) != std::future_status::ready) return false;
  try {
    adopt(settings, opening_.get());
    return true;
  } catch (const Error& error) {
    if (fault_.empty() && dynamic_cast<const UsageError*>(&error) != nullptr) throw;
    if (std::exchange(fault_, error.what()) != error.what())
      spdlog::error("{}: lost, and being tried again: {}", settings.name, fault_);
    attempt(500ms);
    return false;
  }
}

void AwaitedCamera::attempt(std::chrono::milliseconds pause) {
  opening_ = detached([source = settings.source, prefix = settings.prefix(), pause] {
    std::this_thread::sleep_for(pause);
    return open_source(source, true, prefix);
  });
}

}  // namespace camtrig
