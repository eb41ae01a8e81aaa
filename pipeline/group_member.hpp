#pragma once

#include <chrono>
#include <optional>

#include "capture/event_tracker.hpp"
#include "pipeline/group.hpp"
#include "pipeline/noticeboard.hpp"
#include "pipeline/tuning.hpp"

namespace camtrig {

constexpr const char* manual_reason = "triggered by hand";

/// Opens a camera's events: its own, of which it tells its group, and those that it is summoned
/// to, of which it does not. Deciding thread only.
class GroupMember {
 public:
  /// `tuning` is whichever is in force.
  GroupMember(std::shared_ptr<Group> group, const Tuning& tuning, double fps,
              const History& history, EventTracker& events, Noticeboard& board);
  GroupMember(const GroupMember&) = delete;
  GroupMember& operator=(const GroupMember&) = delete;
  ~GroupMember();

  /// Once a frame has joined the history: answers each summons whose instant it has reached.
  void note_frame(const FrameStamp& stamp);
  /// An event of the camera's own, at that frame.
  void fire(Event event);
  /// An operator's, at a frame that has been decided already. Like a summons, it gives up on its
  /// later frames if they do not come.
  void fire_late(const FrameStamp& stamp);
  /// One that the group is not told of.
  void open(Event event);

  /// While no frame comes. After a while it saves what there is for each summons, and returns true.
  bool notice_stall();
  /// The source has ended: saves what there is for each summons, and takes no more.
  void retire();

 private:
  using Clock = std::chrono::steady_clock;

  void answer_due();
  void salvage_waiting();
  Event event_for(Summons summons) const;
  void salvage(Event event);
  std::chrono::nanoseconds time_of(std::int64_t frames) const;

  std::shared_ptr<Group> group_;
  const Tuning& tuning_;
  double fps_;
  const History& history_;
  EventTracker& events_;
  Noticeboard& board_;
  Group::Inbox inbox_;
  std::vector<Summons> waiting_;
  FrameStamp newest_{.number = -1};
  std::optional<Clock::time_point> stalled_since_;
  bool retired_ = false;
};

}  // namespace camtrig
