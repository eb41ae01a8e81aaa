#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "capture/recording_store.hpp"
#include "daemon/idle.hpp"
#include "daemon/readings/meters.hpp"
#include "daemon/readings/readings_log.hpp"
#include "daemon/rig/camera_log.hpp"
#include "daemon/rig/session.hpp"
#include "daemon/rig/stand_in.hpp"
#include "daemon/wiring/harness.hpp"

namespace camtrig {

/// Is told what happens, on the main thread.
struct CameraListener {
  template <class... What>
  using Handler = std::function<void(const std::string& camera, const What&...)>;

  Handler<Notice> on_notice = [](auto&...) {};
  Handler<ReadingsSummary> on_readings = [](auto&...) {};
  /// No further frame comes from its pipeline, and the events of those that came have been told.
  Handler<> on_end = [](auto&...) {};
  /// The only one called on other threads, which it must not keep waiting: tend the rig soon.
  std::function<void()> on_news = [] {};
};

/// What a daemon's cameras share.
struct Surroundings {
  RecordingStore store;
  ReadingsLogSettings readings;
  CameraListener listener;
  wiring::Groups groups;
  Worker disk;
};

/// One camera cannot start with its settings.
class CameraRefusal : public UsageError {
 public:
  CameraRefusal(std::string name, const UsageError& cause)
      : UsageError(cause), camera(std::move(name)) {}

  std::string camera;
};

/// A camera cannot do that now.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// Where a change or a command has taken effect.
struct Applied {
  std::string camera;
  FrameNumber from_frame = 0;
  std::optional<double> gap_seconds;  ///< If the camera was restarted.
};

/// One camera for the daemon's whole life, through one session after another. Main thread only,
/// which it keeps waiting only by way of an `Idle`.
class Camera {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws UsageError at a setting that cannot work, unless it takes a real camera to tell.
  Camera(CameraSettings settings, Surroundings& surroundings);

  void start();
  /// Logs and passes on what has happened. Call it at `on_news`, and else within `pace`. Throws
  /// CameraRefusal if a real camera refuses the settings that the daemon started with.
  void tend();
  Clock::duration pace() const;
  /// Frames that have arrived are still judged and saved, until `is_at_rest`.
  void stop();
  bool is_at_rest() const { return !session_ || session_->is_at_rest(); }
  bool has_ended() const { return phase_ == Phase::running && session_->has_ended(); }

  struct Change {
    CameraSettings settings;
    bool restarts = false;
    std::optional<Setup> setup;      ///< For the pipeline that runs, if it can take them.
    std::unique_ptr<Source> source;  ///< For a restart, unless it is a real camera.
  };
  /// Changes nothing. Throws UsageError if the settings cannot work.
  Change plan(CameraSettings next);
  /// Only a restart can fail, with an Error. The camera then goes back to the settings it had.
  Applied carry_out(Change change, const Idle& idle);

  // Each answers with the first frame that it applies to.
  std::future<FrameNumber> set_armed(bool armed);
  std::future<FrameNumber> relearn();
  /// It stays until it is acknowledged.
  void raise_alarm(const std::string& name, const std::string& reason) {
    own_alarms_[name] = reason;
  }
  /// Also clears the alarms about frames and events that were lost so far.
  void acknowledge();

  bool is_open() const { return phase_ == Phase::running && !session_->is_hung(); }
  /// Throws Unavailable if it hangs.
  void require_responsive() const;
  /// Throws Unavailable unless it is open.
  Session& session() const;

  const std::string& name() const { return settings_.name; }
  const CameraSettings& settings() const { return settings_; }
  /// Null while the camera is being opened. It changes only in `tend` and `carry_out`.
  const Pipeline* pipeline() const { return session_ ? &session_->pipeline() : nullptr; }
  /// Counts run on from session to session.
  Status status() const;
  std::map<std::string, std::string> alarms() const;
  const Meters& meters() const { return meters_; }

 private:
  enum class Phase : std::uint8_t {
    opening,     ///< A real camera's first attempt, at which it may refuse the settings.
    seeking,     ///< It was not to be had, and is tried again and again.
    running,     ///< It has a session, though its source may have ended.
    restarting,  ///< From the stop of one session to the start of the next.
    stopping,    ///< With the daemon.
  };

  void begin_session(std::unique_ptr<Source> source);
  void tend_session();
  void list_missed_events();
  void tell(const Notice& notice);
  std::future<FrameNumber> order(const std::function<std::future<FrameNumber>(Pipeline&)>& give);

  void announce_opening(const char* why);
  std::future<std::unique_ptr<Source>> open_in_background() const;
  void seek();
  void launch(std::unique_ptr<Source> source);
  void note_absence(const std::exception& cause);

  Applied restart(Change change, const Idle& idle);
  void await_recordings(const Idle& idle) const;
  void end_session(const Idle& idle);
  /// Opens the source itself if none is given. Throws if that fails.
  void reopen(std::unique_ptr<Source> source, const Idle& idle);
  void go_back_to(CameraSettings old, const Idle& idle);

  CameraSettings settings_;
  Surroundings& surroundings_;
  Meters meters_;
  std::shared_ptr<ReadingsLog> readings_log_;  ///< Null unless they are logged.
  wiring::Harness harness_;
  StandIn stand_in_{harness_.group(), settings_.name};

  Phase phase_ = Phase::opening;
  std::unique_ptr<Session> session_;
  std::optional<CameraLog> log_;  ///< The latest session's.
  std::future<std::unique_ptr<Source>> attempt_;
  Clock::time_point next_attempt_;

  Status earlier_{State::starting};  ///< The counts before this session; the state without one.
  int earlier_settings_ = 0;
  Status acknowledged_;
  std::map<std::string, std::string> own_alarms_;
  bool armed_ = true;
};

}  // namespace camtrig
