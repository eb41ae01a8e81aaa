#pragma once

#include <boost/dynamic_bitset.hpp>
#include <chrono>
#include <optional>
#include <span>

#include "capture/ring.hpp"

namespace camtrig {

/// The ring as a source sees it. Used by one thread at a time.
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

  /// Says why the camera sends no more, or that it is back and with what values. Each returns once
  /// the frames so far are decided.
  void interrupt(std::string fault) { change_link(std::move(fault), nullptr); }
  void resume(config::SharedValues device) { change_link("", std::move(device)); }

  bool stop_wanted() const { return ring_.stop_wanted; }

  /// Tells the deciding thread that no more will come.
  void end(std::string error);

 private:
  void change_link(std::string fault, config::SharedValues device);
  void advance_to(FrameStamp stamp);

  Ring& ring_;
  boost::dynamic_bitset<> free_;
  std::size_t last_taken_;
  std::int64_t published_ = 0;
  FrameStamp latest_{.number = ring_.first_frame - 1};
  LossCause gap_cause_ = LossCause::source;
};

}  // namespace camtrig
