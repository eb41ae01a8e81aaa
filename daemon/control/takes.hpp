#pragma once

#include <list>
#include <memory>

#include "daemon/control/call.hpp"
#include "daemon/rig/camera.hpp"

namespace camtrig::control {

/// The `trigger` and `record` requests, which are answered once the camera has acted. Main thread.
class Takes {
 public:
  static void trigger(const Call& call, const Camera& camera);
  void record(const Call& call, const Camera& camera);

  void note_event(const Event& event, const v1::Event& message);
  /// Fails the recordings that this camera has not begun, and now never will.
  void note_end(const std::string& camera);

 private:
  struct Recording {
    Call call;
    std::shared_ptr<const EventPolicy> policy;
  };

  std::list<Recording> recordings_;
};

}  // namespace camtrig::control
