#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <span>
#include <vector>

#include "core/page_buffer.hpp"
#include "formats/batching.hpp"

namespace camtrig {

/// Decodes a clip's coming frames on all cores. A frame that cannot be had so is left to the
/// reader, which thus meets every fault itself, and in order.
class DecodeAhead {
 public:
  /// Returns false, or throws Error, to leave frame `index` to the reader. Each thread works with a
  /// copy of it, and asks that for rising indices.
  using Decode = std::function<bool(std::size_t index, std::span<std::byte> pixels)>;

  /// Starts no thread before the first `take`.
  DecodeAhead(std::size_t frame_bytes, std::size_t count, Decode decode);

  /// Gives the next frame, unless that is left to the reader.
  bool take(std::span<std::byte> pixels);

 private:
  /// Has one batch at a time.
  struct Lane {
    Decode decode;
    std::future<std::vector<bool>> decoded;
  };

  Lane& lane_of(std::size_t index) { return lanes_[index / batching_.frames % lanes_.size()]; }
  std::span<std::byte> room_of(std::size_t index) const;
  void start_batch(std::size_t first);
  bool try_decoding(Decode& decode, std::size_t index) const;

  std::size_t frame_bytes_;
  std::size_t count_;
  Decode decode_;
  Batching batching_;
  std::size_t frames_ahead_;
  PageBuffer memory_;
  std::size_t next_ = 0;
  std::vector<bool> decoded_;  ///< Of the batch that is being taken.
  std::vector<Lane> lanes_;    ///< Last, since its threads use the rest.
};

}  // namespace camtrig
