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
  /// The status that a call's client is to see.
  using StatusFor = std::function<v1::Status(const Call&)>;

  /// In place of the connection's earlier one.
  void add(const Call& call);

  void note_event(const v1::Event& event);
  void note_entry(const v1::JournalEntry& entry);
  void note_readings(const std::string& camera, const ReadingsSummary& readings);
  /// Sends what is due. Call it often.
  void tend(const Rig& rig, const StatusFor& status_for);

 private:
  using Clock = std::chrono::steady_clock;

  struct Subscriber {
    Call call;
    Clock::duration interval;
    Clock::time_point due;
    std::map<std::string, ReadingsSummary> unsent;  ///< By camera.

    const v1::Subscribe& wants() const { return call.request.subscribe(); }
    bool follows(const std::string& camera) const;
  };

  void send_histograms(const Camera& camera, std::vector<Call> calls);

  std::vector<Subscriber> subscribers_;
  Worker counter_;
};

}  // namespace camtrig::control
