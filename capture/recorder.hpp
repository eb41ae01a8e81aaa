#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <future>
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
  using Time = std::chrono::steady_clock::time_point;

  void take_queued() {
    slots_.consume_all([this](Slot slot) { held_.push_back(slot); });
  }
  std::int64_t taken() const { return released_ + std::ssize(held_); }
  bool is_given_up() const { return retry_at_ == Time::max(); }

  Event opening_;
  SlotQueue slots_;
  Event closing_;
  std::atomic<bool> closed_ = false;

  // The recorder's own.
  std::unique_ptr<Archive::Draft> draft_;
  std::deque<Slot> held_;
  // Frames from the recording's start; each count is at most the next.
  std::int64_t released_ = 0;
  std::int64_t flushed_ = 0;
  std::int64_t appended_ = 0;
  std::string failure_;
  Time retry_at_;
  int failed_finishes_ = 0;
  std::future<void> finished_;
  std::future<void> finisher_;  ///< Its thread, which rings the bell once `finished_` is ready.
};

/// Writes recordings on its own thread, the oldest first. Its members are for the deciding thread.
///
/// If the archive retries, a recording keeps all its slots until it is final, so that it can be
/// written again from memory. Only in a crowded ring does it release those that the disk has.
class Recorder {
 public:
  /// `report` gets each event once it is saved or given up, on the recorder's thread.
  Recorder(Ring& ring, const FrameLayout& layout, std::unique_ptr<Archive> archive,
           std::function<void(Event)> report);
  /// Every recording must have been reported.
  ~Recorder();

  std::shared_ptr<Recording> begin(const Event& event);
  /// After frames have been added or a recording closed.
  void wake() { bell_.ring(); }
  /// Whether recordings hold or are promised more than half of the slots that they may.
  void set_crowded(bool crowded) { crowded_.store(crowded, std::memory_order_relaxed); }
  void expect(std::int64_t event_frames) { archive_->expect(event_frames); }

  /// Calls `release(slot)` once for each `Recording::add` that is no longer needed.
  template <class Release>
  bool take_saved(Release release) {
    return saved_.consume_all(release) > 0;
  }

  // Any thread:

  int unfinished() const { return unfinished_; }
  /// Whether, for some seconds now, the disk has not answered or has left the ring crowded.
  bool is_behind() const;

 private:
  using Time = Recording::Time;

  void run();
  void note_progress(bool has_backlog);
  /// Returns whether frames are left that could be written at once.
  bool advance(Recording& recording);
  bool write_some(Recording& recording);
  bool is_flush_due(const Recording& recording, bool has_backlog) const;
  void start_finishing(Recording& recording);
  void release(Recording& recording, std::int64_t up_to);
  bool report_if_over(Recording& recording);
  template <class Action>
  void attempt(Recording& recording, Action action);

  Ring& ring_;
  std::unique_ptr<Archive> archive_;
  std::function<void(Event)> report_;
  std::int64_t frames_per_turn_;
  std::vector<FrameView> views_;
  SlotQueue saved_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Recording>> begun_;
  int finishing_ = 0;
  Time last_finish_;
  Time give_up_at_ = Time::max();
  std::atomic<Time> kept_up_at_;
  std::atomic<int> unfinished_ = 0;
  std::atomic<bool> crowded_ = false;
  std::atomic<bool> quitting_ = false;
  Doorbell bell_;
  std::jthread thread_;
};

}  // namespace camtrig
