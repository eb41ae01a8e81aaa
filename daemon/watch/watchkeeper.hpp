#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "pipeline/status.hpp"
#include "proto/control.pb.h"

namespace camtrig {

/// Turns notices and alarms into the journal's spans. What flaps makes one span, not thousands.
/// Main thread only.
class Watchkeeper {
 public:
  /// `tell` gets each span when it begins, and again when it ends.
  explicit Watchkeeper(std::function<void(const v1::JournalEntry&)> tell)
      : tell_(std::move(tell)) {}

  void note_downtime(UtcTime since);
  void note(const std::string& camera, const Notice& notice);
  /// Those that are raised now, by name. `camera` is empty for the daemon's own. Call it often.
  void note_alarms(const std::string& camera, const std::map<std::string, std::string>& alarms);
  /// Ends the spans of which nothing more has been heard. Call it often.
  void tend();
  void end_all();

 private:
  using Clock = std::chrono::steady_clock;
  using Key = std::tuple<v1::JournalEntry::Kind, std::string, std::string>;

  struct Span {
    v1::JournalEntry entry;
    UtcTime last;
    Clock::time_point ends = Clock::time_point::max();  ///< Unless more is heard of it.
    std::int64_t frames = 0;
    FrameNumber first_frame = 0;
  };

  Span& open(const Key& key, const std::string& reason, UtcTime from);
  void end_if(const std::function<bool(const Span&)>& is_over);
  void note_alarm(const std::string& camera, const std::string& name, const std::string& reason);
  void note_state(const std::string& camera, const StateChange& change);
  void note_loss(const std::string& camera, const Outage& outage);
  void note_unsaved(const std::string& camera, const Event& event);

  std::function<void(const v1::JournalEntry&)> tell_;
  std::map<Key, Span> spans_;
};

}  // namespace camtrig
