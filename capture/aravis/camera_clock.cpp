#include "capture/aravis/camera_clock.hpp"

#include <algorithm>
#include <utility>

namespace camtrig::aravis {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds window = 1s;
/// An error beyond this means that a clock was set, and is corrected at once.
constexpr nanoseconds step = 100ms;
/// A smaller one is corrected by at most one part in this many of each interval between frames.
constexpr int slew = 2000;

}  // namespace

CameraClock::Reading CameraClock::read(nanoseconds camera, UtcTime arrived, bool follows_ptp) {
  const nanoseconds difference = arrived.time_since_epoch() - camera;
  if (camera <= 0ns || camera == latest_) return {arrived, TimeSource::host};
  track(camera, difference);
  // PTP time is ahead of UTC by the leap seconds, unless its master counts from some other start.
  const auto leap = std::chrono::round<std::chrono::seconds>(-*offset_);
  if (follows_ptp && leap >= 0s && leap < 1min && abs(*offset_ + leap) < 250ms)
    return {UtcTime(camera - leap), TimeSource::ptp};
  return {UtcTime(camera + *offset_), TimeSource::camera};
}

void CameraClock::track(nanoseconds camera, nanoseconds difference) {
  const nanoseconds interval = camera - std::exchange(latest_, camera);
  if (!offset_ || interval < 0ns) {
    offset_ = least_ = least_before_ = difference;
    window_start_ = camera;
    return;
  }
  if (camera - window_start_ >= window) {
    least_before_ = std::exchange(least_, difference);
    window_start_ = camera;
  }
  least_ = std::min(least_, difference);
  const nanoseconds error = std::min(least_, least_before_) - *offset_;
  *offset_ += abs(error) > step ? error : std::clamp(error, -interval / slew, interval / slew);
}

}  // namespace camtrig::aravis
