#pragma once

#include <atomic>
#include <memory>

#include "daemon/control/call.hpp"
#include "daemon/rig/rig.hpp"
#include "processing/jobs/queue.hpp"

namespace camtrig::jobs {

/// The daemon's side of the job queue. Main thread only, which it never keeps waiting.
class Desk {
 public:
  /// Throws UsageError at a setting that cannot work.
  Desk(const Settings& settings, const Rig& rig);
  ~Desk();

  /// A request with a `job`.
  void handle(const control::Call& call);
  /// Queues the chains that take its recording.
  void note_event(const Event& event);
  /// Tells the queue what the cameras need. Call it often.
  void tend();

  /// Changes nothing. Throws UsageError if the settings cannot work.
  std::shared_ptr<const Plan> plan(const Settings& settings, const Idle& idle) const;
  void change(std::shared_ptr<const Plan> plan) { queue_.change(std::move(plan)); }

 private:
  Setup setup_for(const Settings& settings) const;
  CaptureNeeds capture_needs();
  void serve(const control::Call& call);

  const Rig& rig_;
  /// As it was at the start: after an upgrade, /proc names a deleted file.
  std::filesystem::path program_ = std::filesystem::read_symlink("/proc/self/exe");
  bool recorder_is_behind_ = false;
  std::atomic<bool> closing_ = false;
  Queue queue_;
  Worker disk_;
  Worker stages_;  ///< Apart, since a plug-in may keep it waiting.
};

}  // namespace camtrig::jobs
