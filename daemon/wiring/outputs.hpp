#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "core/doorbell.hpp"
#include "daemon/wiring/datagram.hpp"
#include "daemon/wiring/gpio.hpp"
#include "daemon/wiring/readiness.hpp"
#include "daemon/wiring/udp.hpp"
#include "pipeline/camera_settings.hpp"
#include "pipeline/frame_report.hpp"

namespace camtrig::wiring {

/// One camera's datagrams and output lines. The deciding thread signals events itself. A thread of
/// its own keeps the levels and the status, so that they drop when the deciding thread hangs.
class Outputs {
 public:
  explicit Outputs(const CameraSettings& camera, const Gpio& gpio = {});
  /// Leaves every line inactive, and sends a last status.
  ~Outputs();

  /// Deciding thread, for each frame. Never blocks, locks or allocates.
  void observe(const FrameReport& frame);

  // Any thread:

  void set_rate(double fps);
  /// For what no frame tells of.
  void note(const Notice& notice);
  /// An input or output has failed.
  void note_fault() { ++faults_; }
  /// The camera is never ready again, though frames that have arrived may still be signalled.
  void note_stop();

 private:
  using Clock = Readiness::Clock;

  void signal_event(const FrameReport& frame);
  std::uint32_t alarms_in(const FrameReport& frame) const;

  void keep(const std::stop_token& stop);
  /// Returns when it next has to be called.
  Clock::time_point end_pulse(Clock::time_point now);
  std::uint32_t held_alarms(Clock::time_point now);
  void publish(std::string_view condition, std::uint32_t alarms);

  void set(const OutputLine& line, bool active);
  void send(Datagram datagram, std::string_view detail);

  const std::string camera_;
  const OutputSettings settings_;
  std::unique_ptr<UdpSender> udp_;
  OutputLine trigger_line_;
  OutputLine ready_line_;
  OutputLine heartbeat_line_;
  std::vector<OutputLine> alarm_lines_;

  std::atomic<State> state_ = State::learning;
  std::atomic<FrameNumber> frame_ = -1;
  std::atomic<std::int64_t> lost_ = 0;
  std::atomic<std::int64_t> faults_ = 0;
  std::atomic<std::uint32_t> events_ = 0;
  std::atomic<std::uint32_t> unsaved_ = 0;
  std::atomic<std::uint32_t> alarms_ = 0;
  std::atomic<std::uint32_t> risen_alarms_ = 0;  ///< Since the keeper last looked.
  std::atomic<bool> ready_ = false;
  std::atomic<bool> stopped_ = false;
  std::atomic<Clock::duration> patience_;
  std::atomic<Clock::time_point> pulse_end_ = Clock::time_point::max();  ///< `max` between pulses.

  // The keeper's own.
  std::uint32_t statuses_ = 0;
  std::vector<Clock::time_point> alarm_held_until_;

  Doorbell bell_;
  std::jthread keeper_;
};

}  // namespace camtrig::wiring
