#pragma once

#include <array>
#include <atomic>
#include <boost/lockfree/spsc_queue.hpp>
#include <string>
#include <vector>

#include "capture/loss.hpp"
#include "core/arena.hpp"
#include "core/doorbell.hpp"
#include "core/frame.hpp"

namespace camtrig {

using SlotQueue = boost::lockfree::spsc_queue<Slot>;

/// The frame memory of one camera, and the queues by which its slots travel between the capture
/// thread (`Inlet`) and the deciding thread (`History`). A slot's pixels and label belong to the
/// capture thread from `freed` to `filled`, and do not change from `filled` to `freed`.
struct Ring {
  struct Label {
    FrameStamp stamp;
    LossCause gap_cause{};  ///< Why frames just before this one are missing, if any are.
  };

  /// How the source ended.
  struct Ending {
    Label next;          ///< Stands for the frame that would have come next.
    bool early = false;  ///< It was told to stop.
    std::string error;
  };

  /// The camera has gone away or come back, after every frame that is in `filled`.
  struct Link {
    Label next;
    std::string fault;  ///< Empty if it is back.
    config::SharedValues device;
  };

  Ring(const FrameLayout& layout, Slot slots, FrameNumber first = 0)
      : first_frame(first), arena(layout, slots), labels(slots), filled(slots), freed(slots) {}

  const FrameStamp& stamp(Slot slot) const { return labels[slot].stamp; }
  void count_lost(LossCause cause, std::int64_t frames) { lost[static_cast<int>(cause)] += frames; }

  const FrameNumber first_frame;  ///< The number that the source's frame 0 is given.
  Arena arena;
  std::vector<Label> labels;
  SlotQueue filled;
  SlotQueue freed;
  Doorbell decider_bell;
  Doorbell source_bell;
  std::array<std::atomic<std::int64_t>, loss_cause_names.size()> lost{};

  /// How many frames have gone into `filled`. On its own cache line, as it changes with each.
  alignas(64) std::atomic<std::int64_t> published = 0;

  alignas(64) std::atomic<bool> stop_wanted = false;
  std::atomic<bool> ended = false;  ///< Publishes `ending`.
  Ending ending;
  /// Publishes `link`. No frame is queued until the deciding thread has cleared it.
  std::atomic<bool> link_changed = false;
  Link link;
};

}  // namespace camtrig
