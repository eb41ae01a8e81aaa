#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>
#include <ranges>
#include <vector>

#include "capture/ring.hpp"

namespace camtrig {

/// The latest decided frames, in order, and the holds that keep a slot from being reused. A slot
/// goes back to the source when it has left the history and nobody holds it. Deciding thread only.
class History {
 public:
  struct Entry {
    FrameNumber number;
    Slot slot;
    UtcTime time;
  };

  /// If nothing will be saved, `keeps_pixels` is false: only numbers are kept and slots are freed.
  History(Ring& ring, bool keeps_pixels);

  /// How many frames to keep from now on, the newest included.
  void set_length(std::int64_t frames);

  /// So many of the newest frames keep their pixels in any case, for a replay of their analysis.
  void set_replay_length(std::int64_t frames);

  /// A frame that has just been decided. Only this expires older ones, so analysis that lags
  /// never eats into them.
  void add(Slot slot);

  /// The kept frames within a range.
  auto frames(FrameRange range) const {
    const auto begin = std::ranges::lower_bound(entries_, range.first, {}, &Entry::number);
    return std::ranges::subrange(
        begin, std::ranges::upper_bound(begin, entries_.end(), range.last, {}, &Entry::number));
  }

  /// The newest frame with pixels that is no later.
  std::optional<Slot> find(FrameNumber number) const;
  std::optional<Slot> find(UtcTime time) const;

  /// The frame nearest an instant. One that is not kept, because it was lost, has expired or is yet
  /// to come, is reckoned from those that are.
  FrameStamp nearest(UtcTime instant, double fps) const;

  void hold(Slot slot);
  void release(Slot slot);
  bool is_held(Slot slot) const { return holds_[slot] != 0; }
  std::int64_t held_slots() const { return held_slots_; }

 private:
  void expire_oldest();
  void expire_oldest_replayable();
  void leave(Slot slot);

  Ring& ring_;
  bool keeps_pixels_;
  boost::circular_buffer<Entry> entries_;
  boost::circular_buffer<Slot> replayable_;
  std::vector<std::uint8_t> lists_;  ///< In how many of those two a slot keeps its pixels.
  std::vector<std::uint32_t> holds_;
  std::int64_t held_slots_ = 0;
};

}  // namespace camtrig
