#pragma once

#include <chrono>
#include <map>

#include "daemon/control/pictures.hpp"

namespace camtrig::control {

/// What viewers watch. However many they are, a camera's frames are copied at most 40 times a
/// second, and for at most a tenth of the time. Main thread only.
class Previews {
 public:
  /// Each does what needs the camera, and leaves the rest to be done on any thread.
  Work preview(const Camera& camera);
  Work histogram(const Camera& camera, const std::string& rule_name);

 private:
  using Clock = std::chrono::steady_clock;

  struct Shared {
    std::shared_ptr<const FrameCopy> frame;
    std::shared_ptr<const v1::Preview> sightings;  ///< Without its picture.
    Clock::time_point expiry;
  };

  /// Throws Refusal if the camera has no frame.
  const Shared& recent(const Camera& camera);

  std::map<std::string, Shared> by_camera_;
};

}  // namespace camtrig::control
