#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <variant>
#include <vector>

#include "capture/archive.hpp"
#include "pipeline/camera_settings.hpp"
#include "pipeline/frame_report.hpp"
#include "pipeline/group.hpp"
#include "pipeline/setup.hpp"
#include "pipeline/status.hpp"

namespace camtrig {

struct PipelineOptions {
  std::unique_ptr<Archive> archive;  ///< Without one, events are only listed.
  FrameObserver observer;
  bool observe_sums = false;  ///< Each rule's report is its raw sums, and nothing is judged.
  std::shared_ptr<Group> group = std::make_shared<Group>();  ///< What else may trigger it.
};

/// One camera: its source, ring, analyser and recorder, and their threads. Any thread may call it.
class Pipeline {
 public:
  /// Allocates everything. Throws UsageError at a setting that cannot work.
  Pipeline(const CameraSettings& settings, std::unique_ptr<Source> source, PipelineOptions options);
  /// Stops, and returns when all that is held has been saved.
  ~Pipeline();

  void start();
  /// Ends the source. Frames that have arrived are still judged and saved; then a final
  /// StateChange comes.
  void stop();

  /// Those since the last call; waits up to `patience` for one. The owner must keep calling.
  std::vector<Notice> take_notices(std::chrono::milliseconds patience);
  Status status() const;

  // Each takes effect at the first frame that is not yet submitted, or at `from` if that is later,
  // and answers with that frame.
  std::future<FrameNumber> set_armed(bool armed, FrameNumber from = 0);
  /// The old backgrounds stand until the new ones are learnt.
  std::future<FrameNumber> relearn(FrameNumber from = 0);
  std::future<FrameNumber> trigger(FrameNumber from = 0);
  /// A rule that measures the same keeps its background.
  std::future<FrameNumber> apply(Setup setup, FrameNumber from = 0);

  /// For `apply`. Throws UsageError if the settings cannot work, or need a restart.
  Setup prepare(const CameraSettings& settings);

  /// Shows the newest frame of the history that is no later than `when`, on the caller's thread.
  /// False if there is none.
  bool look_at(std::variant<FrameNumber, UtcTime> when,
               const std::function<void(const FrameView&)>& look);

  /// What was settled at construction.
  struct Facts {
    SourceInfo source;
    std::string backend;  ///< "cpu" or "gpu"
    std::string backend_description;
    std::int64_t ring_frames = 0;
    std::int64_t ring_bytes = 0;
    std::int64_t events_that_fit = 0;  ///< Waiting to be saved, if none overlap.
    std::int64_t learning_frames = 0;
    std::vector<std::string> caveats;
  };
  const Facts& facts() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace camtrig
