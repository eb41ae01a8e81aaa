#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capture/recording_store.hpp"
#include "daemon/awaited_camera.hpp"
#include "daemon/camera_log.hpp"
#include "daemon/settings.hpp"
#include "daemon/wiring/harness.hpp"

namespace camtrig {

/// The daemon's cameras, each with its pipeline. Used by the main thread.
class Rig {
 public:
  using EventListener = std::function<void(const Event&)>;

  explicit Rig(const Settings& settings, EventListener listener = {});

  void start();
  /// Logs what has happened since the last call. Call it often. Throws UsageError if a camera
  /// that was there from the start refuses a setting.
  void tend();
  /// Changes every camera or, with a UsageError, none.
  void change(const Settings& settings);
  /// Returns when all that was held is saved.
  void stop();

  bool has_ended() const;
  std::vector<std::pair<std::string, Status>> statuses() const;

 private:
  struct Camera {
    std::string name;
    std::unique_ptr<ReadingsLog> readings;  ///< Null unless they are logged.
    std::unique_ptr<wiring::Harness> harness;
    std::unique_ptr<Pipeline> pipeline;  ///< Null, like the log, while the camera is awaited.
    std::optional<CameraLog> log;
    std::optional<AwaitedCamera> awaited;
    std::future<FrameNumber> change;
    bool ended = false;
  };

  void log_news();
  void equip(Camera& camera, const CameraSettings& settings, std::unique_ptr<Source> source);
  void tend(Camera& camera, std::chrono::milliseconds patience);

  RecordingStore store_;
  ReadingsLogSettings readings_;
  EventListener listener_;
  std::vector<Camera> cameras_;
};

}  // namespace camtrig
