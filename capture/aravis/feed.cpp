#include "capture/aravis/feed.hpp"

#include <algorithm>
#include <cstring>

namespace camtrig::aravis {
namespace {

/// A frame that waits for a lost packet holds up those behind it, for up to 0.1 s.
std::size_t slots_to_lend(double fps) {
  return std::clamp<std::int64_t>(config::seconds(0.125).frames(fps), 32, 4096);
}

}  // namespace

std::int64_t frames_between(std::uint64_t earlier, std::uint64_t later, double periods) {
  constexpr std::uint64_t cycle = 65535;
  const auto ahead = static_cast<std::int64_t>(later - earlier);
  if (std::max(earlier, later) > cycle) return std::max<std::int64_t>(ahead, 0);
  const std::int64_t steps = ahead > 0 ? ahead : ahead + std::int64_t{cycle};
  // An id that is over half a cycle ahead is a late one, unless the time bears it out.
  return std::cmp_less_equal(steps, cycle / 2) || 2 * periods > static_cast<double>(steps) ? steps
                                                                                           : 0;
}

Feed::Feed(Inlet& inlet, const SourceInfo& info)
    : inlet_(inlet),
      frame_bytes_(info.layout.bytes()),
      fps_(info.fps),
      lent_(slots_to_lend(info.fps)),
      spare_(Arena::slot_bytes(info.layout)) {}

void Feed::attach(Connection& connection) {
  stream_ = &connection.stream();
  spare_is_lent_ = false;
  exposure_ = connection.exposure();
  latest_.reset();
  clock_ = {};
  torn_in_a_row_ = 0;
  follows_ptp_ = false;
  for (const Slot slot : lent_) stream_->lend(inlet_.pixels(slot));
  top_up();
  stream_->listen([this](std::byte* memory, const std::optional<Arrival>& arrival) {
    receive(memory, arrival);
  });
}

void Feed::receive(std::byte* memory, const std::optional<Arrival>& arrival) {
  if (arrival && arrival->is_whole) {
    hand_on(take_back(memory), *arrival);
    return top_up();
  }
  // If it was a frame at all and is not counted here, the next one's id shows the gap.
  if (arrival && count_on_to(*arrival))
    inlet_.drop({number_, arrival->first_packet}, LossCause::incomplete);
  ++torn_in_a_row_;
  stream_->lend(memory);
}

/// The slot that has the frame, if the ring has one.
std::optional<Slot> Feed::take_back(std::byte* memory) {
  if (memory == spare_.data()) {
    spare_is_lent_ = false;
    const std::optional<Slot> slot = inlet_.take_slot();
    if (slot) std::memcpy(inlet_.pixels(*slot), memory, frame_bytes_);
    return slot;
  }
  const auto lent =
      std::ranges::find(lent_, memory, [this](Slot slot) { return inlet_.pixels(slot); });
  const Slot slot = *lent;
  lent_.rerase(lent);
  return slot;
}

/// Gives the frame its number. False if it is what is left of one that has been counted.
bool Feed::count_on_to(const Arrival& arrival) {
  std::int64_t steps = 1;
  if (latest_) {
    const std::chrono::duration<double> pause = arrival.first_packet - latest_->first_packet;
    steps = frames_between(latest_->id, arrival.id, pause.count() * fps_);
  }
  if (steps == 0 && !arrival.is_whole) return false;
  // A whole frame that is not ahead means that the camera has started counting again.
  number_ += std::max<std::int64_t>(steps, 1);
  latest_ = arrival;
  return true;
}

void Feed::hand_on(std::optional<Slot> slot, const Arrival& arrival) {
  count_on_to(arrival);
  const auto [time, source] = clock_.read(arrival.camera_time, arrival.first_packet, follows_ptp_);
  const FrameStamp stamp{number_, time, arrival.exposure.value_or(exposure_), arrival.camera_time,
                         source};
  if (slot) {
    inlet_.publish(*slot, stamp);
  } else {
    inlet_.drop(stamp, LossCause::ring_full);
  }
  torn_in_a_row_ = 0;
  ++whole_frames_;
}

void Feed::top_up() {
  while (!lent_.full()) {
    const std::optional<Slot> slot = inlet_.take_slot();
    if (!slot) break;
    lent_.push_back(*slot);
    stream_->lend(inlet_.pixels(*slot));
  }
  if (lent_.empty() && !std::exchange(spare_is_lent_, true)) stream_->lend(spare_.data());
}

}  // namespace camtrig::aravis
