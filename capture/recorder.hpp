#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "capture/archive.hpp"
#include "capture/ring.hpp"

namespace camtrig {

/// One event's frames on their way from the deciding thread to the recorder's.
class Recording {
 public:
  Recording(Event event, std::size_t most_frames)
      : opening_(std::move(event)), slots_(most_frames) {}

  /// The slot must be held, until it comes back from `Recorder::take_saved`.
  void add(Slot slot) { slots_.push(slot); }
  void close(Event event) {
    closing_ = std::move(event);
    closed_ = true;
  }

 private:
  friend class Recorder;

  Event opening_;
  SlotQueue slots_;
  Event closing_;
  std::atomic<bool> closed_ = false;
  // The recorder's own.
  std::unique_ptr<Archive::Draft> draft_;
  std::string failure_;
};

/// Writes all open recordings in turns, on its own thread. Its members are for the deciding thread.
class Recorder {
 public:
  /// `report` gets each event once it is saved or has failed, on the recorder's thread.
  Recorder(Ring& ring, const FrameLayout& layout, std::unique_ptr<Archive> archive,
           std::function<void(Event)> report);
  /// Every recording must have been reported.
  ~Recorder();

  std::shared_ptr<Recording> begin(const Event& event);
  /// After frames have been added or a recording closed.
  void wake() { bell_.ring(); }

  /// Calls `release(slot)` once for each `Recording::add` that is no longer needed.
  template <class Release>
  bool take_saved(Release release) {
    return saved_.consume_all(release) > 0;
  }

  /// Any thread.
  int unfinished() const { return unfinished_; }

 private:
  void run();
  bool write_some(Recording& recording);
  void finish(Recording& recording);

  Ring& ring_;
  std::unique_ptr<Archive> archive_;
  std::function<void(Event)> report_;
  std::vector<Slot> turn_;
  std::vector<FrameView> views_;
  SlotQueue saved_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Recording>> begun_;
  std::atomic<int> unfinished_ = 0;
  std::atomic<bool> quitting_ = false;
  Doorbell bell_;
  std::jthread thread_;
};

}  // namespace camtrig
