#include "daemon/rig/awaited_camera.hpp"

#include "core/detached.hpp"

namespace camtrig {

using namespace std::chrono_literals;

AwaitedCamera::AwaitedCamera(const CameraSettings& settings)
    : source_(settings.source), prefix_(settings.prefix()) {}

std::unique_ptr<Source> AwaitedCamera::poll() {
  const auto now = std::chrono::steady_clock::now();
  if (!opening_.valid() && now >= next_attempt_)
    opening_ = detached(
        [source = source_, prefix = prefix_] { return open_source(source, true, prefix); });
  if (!opening_.valid() || opening_.wait_for(0s) != std::future_status::ready) return nullptr;
  next_attempt_ = now + 500ms;
  return opening_.get();
}

}  // namespace camtrig
