#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "capture/history.hpp"
#include "capture/recorder.hpp"

namespace camtrig {

/// A rule that has fired and not yet re-armed.
struct Run {
  FrameNumber start;
  bool is_true;  ///< In the frame just decided.
};

/// Follows each event from its trigger to its last frame, and passes its frames from the history to
/// the recorder. Deciding thread only.
class EventTracker {
 public:
  /// Without a recorder, events are only listed. Those that it does not get go to `report`.
  EventTracker(History& history, Recorder* recorder, std::function<void(Event)> report);

  /// How many slots recordings may hold and be promised, together. An event is saved only if all
  /// its frames can be promised, so capture never has to choose between it and the camera.
  void set_budget(std::int64_t slots) { budget_ = slots; }
  /// The camera's true values, for the events from now on.
  void set_device(config::SharedValues device) { device_ = std::move(device); }

  /// Before `advance`. The event's frame is `now`, the newest of the history, or an earlier one.
  void open(Event event, FrameNumber now);
  /// Instead of `open`: has a recording of the same happening take the event in, if there is one
  /// that can. It grows to the event's `post`.
  bool join(const Event& event, FrameNumber now);
  /// Instead of `open`, when no frame can be waited for: saves those that the history has.
  void salvage(Event event, FrameNumber now);
  /// After each frame has joined the history.
  void advance(FrameNumber now, std::span<const Run> runs);
  /// No frame follows on from `last`, so no later event reaches back to it either.
  void close_all(FrameNumber last, EndReason reason);

  int open_count() const { return static_cast<int>(open_.size()); }
  /// Whether an event is open that only another camera or an input has caused.
  bool has_summoned() const;
  /// Closes those. The frames that they wait for are missing.
  void close_summoned();

 private:
  struct Open {
    Event event;
    FrameNumber next;                      ///< The first frame not yet passed on.
    std::shared_ptr<Recording> recording;  ///< Null if it is not being saved.
    std::optional<FrameNumber> fired;      ///< Where the camera's own rules did.
  };
  struct Closed {
    std::shared_ptr<const Happening> happening;
    FrameRange frames;
  };

  Open begin(Event event, FrameNumber now, FrameNumber waits_until);
  bool can_reserve(FrameRange frames, FrameNumber now) const;
  void extend(Open& open, FrameNumber now);
  void stream(Open& open, FrameNumber now);
  void pass_frames(Open& open);
  void close(Open& open);

  History& history_;
  Recorder* recorder_;
  std::function<void(Event)> report_;
  config::SharedValues device_;
  std::int64_t budget_ = 0;
  FrameNumber earliest_ = 0;
  FrameNumber promised_to_ = -1;
  std::vector<Open> open_;
  boost::circular_buffer<Closed> closed_{64};  ///< The latest of a group's.
};

}  // namespace camtrig
