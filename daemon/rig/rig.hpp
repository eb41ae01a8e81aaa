#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "daemon/rig/camera.hpp"
#include "daemon/settings/settings.hpp"

namespace camtrig {

/// The daemon's cameras, and what they share. Used by the main thread.
class Rig {
 public:
  explicit Rig(const Settings& settings, CameraListener listener = {});

  void start();
  /// See `Camera::tend`.
  void tend();
  Camera::Clock::duration pace() const;
  /// Changes each of the cameras named or, with an Error, none.
  std::vector<Applied> change(const Settings& settings, const std::set<std::string>& cameras,
                              const Idle& idle);
  /// For when `stop` cannot be reached, since a change waits for a camera that hangs: has the
  /// others save what they hold. Does nothing unless one hangs.
  void stop_beside_hang();
  /// Returns when all that was held is saved.
  void stop(const Idle& idle);

  bool has_ended() const;
  std::deque<Camera>& cameras() { return cameras_; }
  const std::deque<Camera>& cameras() const { return cameras_; }
  const RecordingStore& store() const { return surroundings_.store; }

 private:
  void tell(const News& news);

  Surroundings surroundings_;
  std::deque<Camera> cameras_;
};

}  // namespace camtrig
