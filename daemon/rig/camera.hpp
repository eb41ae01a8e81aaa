#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "capture/recording_store.hpp"
#include "daemon/rig/awaited_camera.hpp"
#include "daemon/rig/camera_log.hpp"
#include "daemon/readings/meters.hpp"
#include "daemon/readings/readings_log.hpp"
#include "daemon/rig/stand_in.hpp"
#include "daemon/task_queue.hpp"
#include "daemon/wiring/harness.hpp"

namespace camtrig {

/// Is told what happens, on the main thread.
struct CameraListener {
  std::function<void(const std::string& camera, const Notice&)> on_notice = [](auto&, auto&) {};
  std::function<void(const std::string& camera, const ReadingsSummary&)> on_readings = [](auto&,
                                                                                          auto&) {};
};

/// What a daemon's cameras share.
struct Surroundings {
  RecordingStore store;
  ReadingsLogSettings readings;
  CameraListener listener;
  wiring::Groups groups;
  Worker disk;
};

/// Is called over and over while a slow step waits. It tends the rig, and may do other work.
using Idle = std::function<void()>;

/// One camera cannot start with its settings.
class CameraRefusal : public UsageError {
 public:
  CameraRefusal(std::string name, const UsageError& cause)
      : UsageError(cause), camera(std::move(name)) {}

  std::string camera;
};

/// Where a change or a command has taken effect.
struct Applied {
  std::string camera;
  FrameNumber from_frame = 0;
  std::optional<double> gap_seconds;  ///< If the camera was restarted.
};

/// One camera for the daemon's whole life, through one pipeline after another. Main thread only.
class Camera {
 public:
  /// Throws UsageError at a setting that cannot work, unless it takes a real camera to tell.
  Camera(CameraSettings settings, Surroundings& surroundings);

  void start();
  /// Logs and passes on what has happened. Call it often. Throws CameraRefusal if a real camera
  /// refuses the settings that the daemon started with.
  void tend();
  /// Frames that have arrived are still judged and saved, until `is_at_rest`.
  void stop();
  bool is_at_rest() const { return !pipeline_ || (ended_ && settled_); }
  bool has_ended() const { return ended_ && !restarting_; }

  struct Change {
    CameraSettings settings;
    std::optional<Setup> setup;
    bool restarts = false;
  };
  /// Changes nothing. Throws UsageError if the settings cannot work.
  Change plan(CameraSettings next);
  /// Only a restart can fail, with an Error. The camera then goes back to the settings it had.
  Applied carry_out(Change change, const Idle& idle);

  // Each returns the first frame that it applies to.
  FrameNumber set_armed(bool armed);
  FrameNumber relearn();
  /// It stays until it is acknowledged.
  void raise_alarm(const std::string& name, const std::string& reason) {
    own_alarms_[name] = reason;
  }
  /// Also clears the alarms about frames and events that were lost so far.
  void acknowledge();

  const std::string& name() const { return settings_.name; }
  const CameraSettings& settings() const { return settings_; }
  /// Null while the camera is being opened. It changes only in `tend` and `carry_out`.
  Pipeline* pipeline() const { return pipeline_.get(); }
  /// Counts run on from pipeline to pipeline.
  Status status() const;
  std::map<std::string, std::string> alarms() const;
  const Meters& meters() const { return meters_; }

 private:
  void equip(std::unique_ptr<Source> source);
  void await_source(const char* why);
  void look_for_source();
  void list_missed_events();
  void tell(const Notice& notice);
  Applied restart(CameraSettings next, const Idle& idle);
  /// Returns once it runs, or a first attempt has failed.
  void reopen(const Idle& idle);
  /// Returns when it stopped taking frames.
  std::chrono::steady_clock::time_point wind_down(const Idle& idle);

  CameraSettings settings_;
  Surroundings& surroundings_;
  Meters meters_;
  std::shared_ptr<ReadingsLog> readings_log_;  ///< Null unless they are logged.
  wiring::Harness harness_;
  StandIn stand_in_{harness_.group(), settings_.name};
  std::unique_ptr<Pipeline> pipeline_;
  std::optional<CameraLog> log_;

  std::optional<AwaitedCamera> awaited_;
  std::exception_ptr failure_;  ///< Of the latest attempt to open it.
  bool is_first_attempt_ = true;

  Status earlier_{State::starting};  ///< Up to the present pipeline.
  int earlier_settings_ = 0;
  Status acknowledged_;
  std::map<std::string, std::string> own_alarms_;
  bool armed_ = true;
  bool restarting_ = false;
  bool ended_ = false;
  bool settled_ = false;  ///< Every event so far has been told.
};

}  // namespace camtrig
