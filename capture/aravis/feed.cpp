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
  if (later > earlier) return static_cast<std::int64_t>(later - earlier);
  const auto if_wrapped = static_cast<std::int64_t>(later + cycle - earlier);
  const bool wrapped = earlier <= cycle && (earlier - later > cycle / 2 ||
                                            2 * periods > static_cast<double>(if_wrapped));
  // Otherwise the camera has started counting again.
  return wrapped ? std::max<std::int64_t>(if_wrapped, 1) : 1;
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
  latest_id_.reset();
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
  if (!arrival) {
    // Its id may be left over from an earlier frame, so it takes the next number.
    inlet_.drop({next_++, std::chrono::system_clock::now()}, LossCause::incomplete);
    ++torn_in_a_row_;
    return stream_->lend(memory);
  }
  if (memory == spare_.data()) {
    spare_is_lent_ = false;
    const std::optional<Slot> slot = inlet_.take_slot();
    if (slot) std::memcpy(inlet_.pixels(*slot), memory, frame_bytes_);
    receive_whole(slot, *arrival);
  } else {
    const auto own =
        std::ranges::find(lent_, memory, [this](Slot slot) { return inlet_.pixels(slot); });
    receive_whole(*own, *arrival);
    lent_.rerase(own);
  }
  top_up();
}

void Feed::receive_whole(std::optional<Slot> slot, const Arrival& arrival) {
  const std::int64_t torn = torn_in_a_row_.exchange(0);
  const std::chrono::duration<double> pause =
      arrival.first_packet - std::exchange(latest_time_, arrival.first_packet);
  if (latest_id_)
    next_ += std::max<std::int64_t>(
        frames_between(*latest_id_, arrival.id, pause.count() * fps_) - 1 - torn, 0);
  latest_id_ = arrival.id;
  const auto [time, source] = clock_.read(arrival.camera_time, arrival.first_packet, follows_ptp_);
  const FrameStamp stamp{next_++, time, arrival.exposure.value_or(exposure_), arrival.camera_time,
                         source};
  if (slot) {
    inlet_.publish(*slot, stamp);
  } else {
    inlet_.drop(stamp, LossCause::ring_full);
  }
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
