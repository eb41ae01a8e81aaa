#include "formats/decode_ahead.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace camtrig {

DecodeAhead::DecodeAhead(std::size_t frame_bytes, std::size_t count, Decode decode)
    : frame_bytes_(frame_bytes),
      count_(count),
      decode_(std::move(decode)),
      batching_(frame_bytes),
      frames_ahead_(std::min(count, batching_.batches * batching_.frames)),
      memory_(frames_ahead_ * frame_bytes),
      lanes_(batching_.batches) {
  for (Lane& lane : lanes_) lane.decode = decode_;
}

bool DecodeAhead::take(std::span<std::byte> pixels) {
  if (next_ == count_) return false;
  const std::size_t index = next_++;
  if (index == 0)
    for (std::size_t first = 0; first < frames_ahead_; first += batching_.frames)
      start_batch(first);
  const std::size_t place = index % batching_.frames;
  if (place == 0) decoded_ = lane_of(index).decoded.get();
  if (decoded_[place]) std::ranges::copy(room_of(index), pixels.begin());
  if (place + 1 == batching_.frames) start_batch(index - place + frames_ahead_);
  return decoded_[place];
}

std::span<std::byte> DecodeAhead::room_of(std::size_t index) const {
  return memory_.bytes().subspan(index % frames_ahead_ * frame_bytes_, frame_bytes_);
}

void DecodeAhead::start_batch(std::size_t first) {
  if (first >= count_) return;
  Lane& lane = lane_of(first);
  lane.decoded = std::async(std::launch::async, [this, &lane, first] {
    std::vector<bool> decoded(std::min(batching_.frames, count_ - first));
    for (std::size_t i = 0; i < decoded.size(); ++i)
      decoded[i] = try_decoding(lane.decode, first + i);
    return decoded;
  });
}

bool DecodeAhead::try_decoding(Decode& decode, std::size_t index) const {
  try {
    return decode(index, room_of(index));
  } catch (const Error&) {
    decode = decode_;  // It may have lost its place.
    return false;
  }
}

}  // namespace camtrig
