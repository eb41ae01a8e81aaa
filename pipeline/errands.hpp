#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "pipeline/group_member.hpp"

namespace camtrig {

/// The events that operators ask for, until a frame comes to open them at. Deciding thread only.
class Errands {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Errands(GroupMember& member) : member_(member) {}

  /// Makes the next frame an event, or the newest one if none has come by `deadline`. The answer
  /// is that frame.
  void trigger(std::promise<FrameNumber> answer, Clock::time_point deadline) {
    triggers_.push_back({std::move(answer), deadline});
  }
  /// Records from the next frame on, as `policy` says.
  void record(std::shared_ptr<const EventPolicy> policy) { takes_.push_back(std::move(policy)); }

  /// Whether the frame being decided is to be an event.
  bool triggers() const { return !triggers_.empty(); }
  /// Once that frame has joined the history, and its event is open.
  void note_frame(const FrameStamp& stamp);
  /// While no frame comes. True if it has opened an event.
  bool notice_stall(bool source_has_ended);

 private:
  struct Trigger {
    std::promise<FrameNumber> answer;
    Clock::time_point deadline;
  };

  GroupMember& member_;
  std::vector<Trigger> triggers_;
  std::vector<std::shared_ptr<const EventPolicy>> takes_;
  std::optional<FrameStamp> newest_;
};

}  // namespace camtrig
