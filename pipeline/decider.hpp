#pragma once

#include <boost/circular_buffer.hpp>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "capture/event_tracker.hpp"
#include "pipeline/announcer.hpp"
#include "pipeline/errands.hpp"
#include "pipeline/frame_report.hpp"
#include "pipeline/group_member.hpp"
#include "pipeline/idler.hpp"
#include "pipeline/noticeboard.hpp"
#include "pipeline/orders.hpp"
#include "pipeline/setup.hpp"

namespace camtrig {

/// The deciding thread: takes each frame from the ring through analysis and verdict to the history
/// and the recorder. Once `run` has started, members may be called only from an order.
class Decider {
 public:
  /// `recorder` is null if nothing is saved.
  Decider(Ring& ring, Source& source, Setup setup, Recorder* recorder, Orders& orders,
          Noticeboard& board, FrameObserver observer, std::shared_ptr<Group> group);

  /// Returns once it is told to and the source has ended, with every event reported.
  void run(const std::stop_token& stop);

  void set_armed(bool armed) { trigger_.set_armed(armed); }
  void relearn() { setup_.analyser->submit({}, trigger_.relearn()); }
  Errands& errands() { return errands_; }
  /// By hand, at a frame of the history.
  void trigger_at(const FrameStamp& stamp);
  /// Returns the old setup, for another thread to take apart.
  Setup change(Setup setup);
  Analyser& analyser() const { return *setup_.analyser; }
  History& history() { return history_; }

 private:
  void share_out(const Setup& setup);
  void pause();
  void notice_stall();
  void pass_on_late_event();
  void post_progress();
  bool obey();
  bool submit();
  bool collect();
  void decide(Slot slot, const Results& batch, int index);
  void open_event(const FrameStamp& stamp);
  void account_for_gap(const Ring::Label& next);
  bool follow_link();
  void end_absence(config::SharedValues device);
  bool wind_up();
  void abandon_analysis(const char* error);
  void announce_state();

  Ring& ring_;
  Source& source_;
  Setup setup_;
  Recorder* recorder_;
  Orders& orders_;
  Noticeboard& board_;
  FrameObserver observer_;
  Trigger& trigger_ = setup_.trigger;
  Announcer announcer_;
  History history_;
  EventTracker events_;
  GroupMember member_;
  Errands errands_{member_};
  Idler idler_;

  std::vector<Slot> batch_;
  boost::circular_buffer<Slot> in_flight_;
  std::vector<Run> runs_;
  FrameNumber next_to_submit_ = ring_.first_frame;
  FrameStamp decided_{.number = ring_.first_frame - 1};
  std::int64_t frames_ = 0;
  std::optional<UtcTime> absent_since_;

  enum class Phase : std::uint8_t { running, saving, over } phase_ = Phase::running;

  std::optional<std::string> analysis_error_;
};

}  // namespace camtrig
