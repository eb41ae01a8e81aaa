#pragma once

#include <future>
#include <list>
#include <memory>

#include "daemon/rig/camera.hpp"
#include "daemon/control/call.hpp"

namespace camtrig::control {

/// The `trigger` and `record` requests, which are answered once the camera has acted. Main thread.
class Takes {
 public:
  void trigger(const Call& call, const Camera& camera);
  void record(const Call& call, const Camera& camera);

  void note_event(const Event& event, const v1::Event& message);
  /// Answers those whose camera has acted, or never will. Call it often.
  void tend();
  /// Whether a trigger's answer is about due.
  bool is_urgent() const { return !triggers_.empty(); }

 private:
  struct Trigger {
    Call call;
    std::string camera;
    std::future<FrameNumber> frame;
  };
  struct Recording {
    Call call;
    const Camera* camera;
    std::shared_ptr<const EventPolicy> policy;
  };

  std::list<Trigger> triggers_;
  std::list<Recording> recordings_;
};

/// Throws Refusal while the camera is being opened.
Pipeline& pipeline_of(const Camera& camera);

}  // namespace camtrig::control
