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
  /// Called on any thread when `take_notices` has something new. It must not wait.
  std::function<void()> on_notice = [] {};
  bool observe_sums = false;  ///< Each rule's report is its raw sums, and nothing is judged.
  std::shared_ptr<Group> group = std::make_shared<Group>();  ///< What else may trigger it.
  // For a camera whose numbers go on from an earlier pipeline.
  FrameNumber first_frame = 0;
  int earlier_settings = 0;
};

/// One camera: its source, ring, analyser and recorder, and their threads. Any thread may call it.
class Pipeline {
 public:
  /// Allocates everything. Throws UsageError at a setting that cannot work.
  Pipeline(const CameraSettings& settings, std::unique_ptr<Source> source, PipelineOptions options);
  /// Stops, and returns when all that is held has been saved.
  ~Pipeline();

  /// Throws as the constructor would, but allocates nothing. `freed_bytes` of memory will be back
  /// by then.
  static void check(const CameraSettings& settings, const SourceInfo& source,
                    std::int64_t freed_bytes);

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
  /// Without `from`, a camera whose next frame is overdue makes its newest frame the event.
  std::future<FrameNumber> trigger(std::optional<FrameNumber> from = {});
  /// A rule that measures the same keeps its background.
  std::future<FrameNumber> apply(Setup setup, FrameNumber from = 0);

  /// For `apply`, before any other is applied. Nothing if the settings need a new pipeline; throws
  /// UsageError if they cannot work. One thread at a time may prepare, apply and record.
  std::optional<Setup> prepare(const CameraSettings& settings);

  /// Of the settings last applied, with the defaults that depend on the source worked out.
  std::shared_ptr<const EventPolicy> policy() const;
  std::span<const Rule> rules() const;
  /// A copy of what one of those has learnt; empty if it learns nothing. Analysis waits for it.
  std::future<std::vector<std::byte>> background(std::size_t rule);

  /// A frame's number, or its time.
  using Moment = std::variant<FrameNumber, UtcTime>;

  /// Makes an event of the newest frame of the history that is no later than `when`, and returns
  /// that frame.
  std::optional<FrameNumber> trigger_at(Moment when);
  /// Saves the next frames. Their event is known by the policy returned.
  std::shared_ptr<const EventPolicy> record(std::int64_t frames);

  /// Shows the newest frame of the history that is no later than `when`, on the caller's thread.
  /// False if there is none.
  bool look_at(Moment when, const std::function<void(const FrameView&)>& look);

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
