#pragma once

#include <atomic>
#include <boost/circular_buffer.hpp>
#include <optional>

#include "capture/aravis/camera_clock.hpp"
#include "capture/aravis/connection.hpp"
#include "capture/inlet.hpp"
#include "core/page_buffer.hpp"

namespace camtrig::aravis {

/// How many frames on from one id the next is; 0 if it is not ahead. GigE's 16-bit ids wrap from
/// 65535 to 1. `periods` is the time between the two, in frames.
std::int64_t frames_between(std::uint64_t earlier, std::uint64_t later, double periods);

/// Lends the ring's slots to a camera, and numbers, stamps and hands on what comes back. That
/// happens on the receiving thread, which has the inlet to itself from `attach` to `detach`.
class Feed {
 public:
  Feed(Inlet& inlet, const SourceInfo& info);

  void attach(Connection& connection);
  void detach() { stream_->stop_listening(); }

  // Any thread.
  std::int64_t whole_frames() const { return whole_frames_; }
  std::int64_t torn_in_a_row() const { return torn_in_a_row_; }
  void set_follows_ptp(bool follows) { follows_ptp_ = follows; }

 private:
  void receive(std::byte* memory, const std::optional<Arrival>& arrival);
  std::optional<Slot> take_back(std::byte* memory);
  bool count_on_to(const Arrival& arrival);
  void hand_on(std::optional<Slot> slot, const Arrival& arrival);
  void top_up();

  Inlet& inlet_;
  std::size_t frame_bytes_;
  double fps_;
  boost::circular_buffer<Slot> lent_;
  /// Lent when the ring has no slot, so that the frames it costs are still seen and counted.
  PageBuffer spare_;
  FrameNumber number_ = -1;  ///< Of the latest frame.

  // Of this connection.
  Stream* stream_ = nullptr;
  bool spare_is_lent_ = false;
  std::chrono::nanoseconds exposure_{};
  std::optional<Arrival> latest_;
  CameraClock clock_;

  std::atomic<std::int64_t> whole_frames_ = 0;
  std::atomic<std::int64_t> torn_in_a_row_ = 0;
  std::atomic<bool> follows_ptp_ = false;
};

}  // namespace camtrig::aravis
