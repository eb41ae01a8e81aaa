#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "daemon/task_queue.hpp"
#include "pipeline/pipeline.hpp"

namespace camtrig {

/// One of a camera's pipelines, from the opening of its source to a restart. Whatever waits for its
/// deciding thread is left to a worker here, so that a hang holds up nothing else. Main thread,
/// unless a member says otherwise.
class Session {
 public:
  Session(const CameraSettings& settings, std::unique_ptr<Source> source, PipelineOptions options);

  // Any thread.
  const std::string& camera() const { return camera_; }
  Pipeline& pipeline() { return pipeline_; }

  // The session outlasts their tasks. There are two, so that no trigger waits for a picture.
  TaskQueue& errands() { return errands_; }
  TaskQueue& painter() { return painter_; }

  /// The pipeline's, and one when it begins or ceases to hang. Call it often.
  std::vector<Notice> take_notices();
  Status status() const;
  void stop();

  // As of the last `take_notices`.
  bool is_hung() const;
  bool has_ended() const { return has_ended_; }
  /// Whether it has been stopped, and has told every event.
  bool is_at_rest() const { return is_at_rest_; }

 private:
  using Clock = std::chrono::steady_clock;

  void note_heartbeat(std::int64_t heartbeat);

  std::string camera_;
  Pipeline pipeline_;
  std::int64_t heartbeat_ = 0;
  Clock::time_point last_look_ = Clock::now();
  Clock::duration silence_{};
  bool has_ended_ = false;
  bool is_at_rest_ = false;
  std::atomic<bool> errands_are_over_ = false;
  Worker errands_;
  Worker painter_;
};

}  // namespace camtrig
