#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "pipeline/status.hpp"

namespace camtrig::wiring {

/// Tells from a camera's counters whether it would catch an event now.
class Readiness {
 public:
  using Clock = std::chrono::steady_clock;

  struct Vitals {
    State state = State::learning;
    FrameNumber frame = -1;  ///< The last that was decided.
    std::int64_t lost = 0;
    std::int64_t faults = 0;     ///< Of inputs and outputs.
    Clock::duration patience{};  ///< For the next verdict.
  };

  static constexpr std::string_view ready = "ready";
  static constexpr std::string_view faulty = "wiring_fault";
  /// How long a loss or a fault counts, so that a PLC sees it.
  static constexpr std::chrono::seconds hold{1};

  /// `ready`, or one word for why not.
  std::string_view judge(const Vitals& vitals, Clock::time_point now) {
    if (vitals.frame != seen_.frame) alive_until_ = now + vitals.patience;
    if (vitals.lost != seen_.lost) losing_until_ = now + hold;
    if (vitals.faults != seen_.faults) faulty_until_ = now + hold;
    seen_ = vitals;
    if (vitals.state != State::armed) return state_names.at(static_cast<int>(vitals.state));
    if (now >= alive_until_) return "silent";
    if (now < losing_until_) return "losing_frames";
    return now < faulty_until_ ? faulty : ready;
  }

 private:
  Vitals seen_;
  Clock::time_point alive_until_;
  Clock::time_point losing_until_;
  Clock::time_point faulty_until_;
};

}  // namespace camtrig::wiring
