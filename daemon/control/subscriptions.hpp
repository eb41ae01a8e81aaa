#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <vector>

#include "daemon/control/call.hpp"
#include "daemon/rig/rig.hpp"

namespace camtrig::control {

/// Who has subscribed to what. Main thread only.
class Subscriptions {
 public:
  using Clock = std::chrono::steady_clock;
  /// The status that a call's client is to see.
  using StatusFor = std::function<v1::Status(const Call&)>;

  /// In place of the connection's earlier one.
  void add(const Call& call);

  void note_event(const v1::Event& event);
  void note_entry(const v1::JournalEntry& entry);
  void note_readings(const std::string& camera, const ReadingsSummary& readings);
  /// Sends what is due.
  void tend(const Rig& rig, const StatusFor& status_for);
  /// When to call that again.
  Clock::time_point next_due() const;

 private:
  struct Subscriber {
    Call call;
    Clock::duration interval;
    Clock::time_point due;
    std::map<std::string, ReadingsSummary> unsent;  ///< By camera.

    const v1::Subscribe& wants() const { return call.request.subscribe(); }
    bool wants_updates() const;
    bool follows(const std::string& camera) const;
  };

  std::vector<Subscriber> subscribers_;
  Clock::time_point next_round_;
};

}  // namespace camtrig::control
