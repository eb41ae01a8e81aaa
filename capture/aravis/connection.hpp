#pragma once

#include <optional>
#include <string>

#include "capture/aravis/device.hpp"
#include "capture/aravis/device_settings.hpp"
#include "capture/aravis/restorer.hpp"
#include "capture/aravis/stream.hpp"
#include "capture/source.hpp"

namespace camtrig::aravis {

/// A camera that is open, set up as requested and ready to start. For one thread at a time.
class Connection {
 public:
  /// Throws UsageError at a setting that the camera refuses, and Error if it is not to be had.
  explicit Connection(Request request);
  ~Connection();

  /// What the camera was found to do, which is not always what was asked.
  const SourceInfo& info() const { return info_; }
  /// Frames come only when something outside triggers them.
  bool is_triggered() const { return triggered_; }
  /// Of every frame; zero if unknown or automatic.
  std::chrono::nanoseconds exposure() const { return exposure_; }
  /// Gets frames of the same shape and rate, even from a camera that has forgotten its state.
  Request request_for_same_frames() const;

  Stream& stream() { return *stream_; }
  bool in_control() const { return device_.in_control(); }
  void start() { device_.start(); }
  void pulse_output();
  bool follows_ptp();

 private:
  void set_defaults();
  void apply_settings();
  bool find_trigger();
  void fit_packets();
  FrameLayout read_layout() const;
  void read_back();
  void check_socket_buffer();

  Request request_;
  Device device_;
  std::optional<Restorer> restorer_;
  SourceInfo info_;
  Region region_;
  bool triggered_ = false;
  std::chrono::nanoseconds exposure_{};
  std::optional<Stream> stream_;
};

}  // namespace camtrig::aravis
