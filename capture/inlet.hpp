#pragma once

#include <boost/dynamic_bitset.hpp>
#include <chrono>
#include <optional>
#include <span>

#include "capture/ring.hpp"

namespace camtrig {

/// The ring as a source sees it. Used by the capture thread only.
class Inlet {
 public:
  explicit Inlet(Ring& ring);

  /// The next free slot in address order, so that a batch is few copies however recordings have
  /// scattered the ring.
  std::optional<Slot> take_slot();
  /// Waits for one until `deadline`, or until the source is told to stop.
  std::optional<Slot> take_slot(std::chrono::steady_clock::time_point deadline);

  std::byte* pixels(Slot slot) const { return ring_.arena[slot]; }

  /// Hands a filled slot on. Numbers must rise; any that are skipped count as lost by the source.
  void publish(Slot slot, const FrameStamp& stamp);
  /// Counts a frame as lost.
  void drop(const FrameStamp& stamp, LossCause cause);

  bool stop_wanted() const { return ring_.stop_wanted; }

  /// Tells the deciding thread that no more will come.
  void end(std::string error);

 private:
  void advance_to(const FrameStamp& stamp);

  Ring& ring_;
  boost::dynamic_bitset<> free_;
  std::size_t last_taken_;
  FrameStamp latest_{.number = -1};
  LossCause gap_cause_ = LossCause::source;
};

}  // namespace camtrig
