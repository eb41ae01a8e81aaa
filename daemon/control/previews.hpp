#pragma once

#include <chrono>
#include <map>

#include "daemon/control/pictures.hpp"

namespace camtrig::control {

/// What viewers watch. However many they are, a camera's frames are copied at most 40 times a
/// second, and for at most a tenth of the time. Main thread only.
class Previews {
 public:
  /// Each takes what it needs of the camera's rules, and leaves the rest for its painter.
  Work preview(const Camera& camera);
  Work histogram(const Camera& camera, const std::string& rule_name);

 private:
  /// What a camera's painter has copied last. Only that touches it.
  struct Shared {
    std::shared_ptr<const FrameCopy> frame;
    v1::Preview sightings;  ///< Without its picture.
    std::chrono::steady_clock::time_point expiry;
  };

  /// For the painter to call. That throws Unavailable if the camera has no frame.
  std::function<const Shared&()> recent(const Camera& camera);

  std::map<std::string, std::shared_ptr<Shared>> by_camera_;
};

}  // namespace camtrig::control
