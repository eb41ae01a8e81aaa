#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "pipeline/frame_report.hpp"

namespace camtrig {

/// What the rules made of one frame.
struct Glimpse {
  /// Where a rule was last true, in this frame or an earlier one.
  struct Spot {
    Region where;
    FrameNumber frame = 0;
  };

  FrameNumber frame = -1;
  int settings_number = -1;
  // By rule.
  std::array<Spot, max_measures> spots{};
  std::array<std::vector<std::uint32_t>, max_measures> reports;
};

/// Hands a glimpse every few milliseconds from the deciding thread to the main one, through three
/// buffers, so that neither waits. It allocates only when a rule's report has grown.
class Glimpses {
 public:
  /// Deciding thread.
  void add(const FrameReport& frame);
  /// Main thread. Valid until the next call.
  const Glimpse& newest();

 private:
  static constexpr unsigned unread = 4;

  std::array<Glimpse, 3> buffers_;
  unsigned writing_ = 0;
  std::atomic<unsigned> between_ = 1;  ///< A buffer's index, and perhaps the bit `unread`.
  unsigned reading_ = 2;

  std::array<Glimpse::Spot, max_measures> spots_{};
  int settings_number_ = -1;
  UtcTime last_taken_;
};

}  // namespace camtrig
