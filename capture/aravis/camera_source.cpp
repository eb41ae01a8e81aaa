#include "capture/aravis/camera_source.hpp"

#include <cmath>

#include "capture/aravis/feed.hpp"
#include "core/detached.hpp"

// Aravis's receiving thread feeds the ring. The capture thread watches over it and talks to the
// camera. Opening and closing, which take seconds if the camera is gone, run detached.

namespace camtrig::aravis {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How soon a stop or a fault is noticed.
constexpr auto glance = 50ms;
constexpr auto pause_between_attempts = 500ms;

std::chrono::duration<double> allowed_silence(const DeviceSettings& settings, double fps) {
  const double frames =
      settings.silence ? static_cast<double>(settings.silence->frames(fps)) : std::max(fps, 5.0);
  return std::chrono::duration<double>(frames / fps);
}

class CameraSource final : public Source {
 public:
  explicit CameraSource(Request request)
      : connection_(std::make_unique<Connection>(std::move(request))),
        request_(connection_->request_for_same_frames()),
        info_(connection_->info()) {}

  ~CameraSource() override {
    // A camera that is there is let go at once, for the next program.
    detached([old = std::move(connection_)]() mutable { old.reset(); }).wait_for(1s);
  }

  const SourceInfo& info() const override { return info_; }

  void run(Inlet& inlet) override {
    Feed feed(inlet, info_);
    while (!inlet.stop_wanted()) {
      const std::string fault = acquire(feed, inlet);
      inlet.interrupt(fault);
      reconnect(inlet, fault);
    }
  }

  void pulse_output() override {
    if (!request_.settings.pulse_output) return;
    pulse_wanted_ = true;
    bell_.ring();
  }

 private:
  /// Returns the fault that ended it, unless it was told to stop.
  std::string acquire(Feed& feed, const Inlet& inlet) {
    std::string fault;
    pulse_wanted_ = false;
    feed.attach(*connection_);
    try {
      feed.set_follows_ptp(connection_->follows_ptp());
      connection_->start();
      watch(feed, inlet);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    feed.detach();
    return fault;
  }

  /// Throws Error at a fault.
  void watch(Feed& feed, const Inlet& inlet) {
    constexpr std::int64_t torn_beyond_chance = 16;
    const auto silence = allowed_silence(request_.settings, info_.fps);
    std::int64_t frames = feed.whole_frames();
    Clock::time_point heard = Clock::now();
    Clock::time_point ptp_due = heard + 1s;
    for (bool overdue = false; !inlet.stop_wanted(); bell_.wait(glance)) {
      if (pulse_wanted_.exchange(false)) connection_->pulse_output();
      if (!connection_->in_control())
        throw Error("the camera was unplugged, restarted or taken by another program");
      const Clock::time_point now = Clock::now();
      if (const auto count = feed.whole_frames(); std::exchange(frames, count) != count)
        heard = now;
      // Twice running, since after a stall of this computer frames may be waiting to be read.
      if (std::exchange(overdue, now - heard > silence) && overdue) {
        if (feed.torn_in_a_row() >= torn_beyond_chance)
          throw Error("no frame arrives whole; `camtrig doctor` checks the usual causes");
        if (!connection_->is_triggered())
          throw Error("the camera has sent no frame for {:g} s", silence.count());
      }
      if (now < ptp_due) continue;
      feed.set_follows_ptp(connection_->follows_ptp());
      ptp_due = now + 1s;
    }
  }

  /// Returns with a connection, unless it was told to stop.
  void reconnect(Inlet& inlet, std::string fault) {
    for (auto pause = 0ms; !inlet.stop_wanted(); pause = pause_between_attempts) {
      auto attempt = detached([old = std::move(connection_), request = request_, pause]() mutable {
        old.reset();
        std::this_thread::sleep_for(pause);
        return std::make_unique<Connection>(request);
      });
      while (attempt.wait_for(glance) != std::future_status::ready)
        if (inlet.stop_wanted()) return;
      try {
        connection_ = attempt.get();
        require_same_frames(connection_->info());
        return inlet.resume(connection_->info().device);
      } catch (const std::exception& error) {
        if (std::exchange(fault, error.what()) != error.what()) inlet.interrupt(fault);
      }
    }
  }

  void require_same_frames(const SourceInfo& found) const {
    if (found.layout != info_.layout || std::abs(found.fps / info_.fps - 1) > 0.01)
      throw Error(
          "the camera now sends other frames ({}x{}, {} bit, {:g} fps): restart to use them",
          found.layout.width, found.layout.height, found.layout.bits, found.fps);
  }

  std::unique_ptr<Connection> connection_;
  const Request request_;
  const SourceInfo info_;
  Doorbell bell_;
  std::atomic<bool> pulse_wanted_ = false;
};

}  // namespace

std::unique_ptr<Source> open_camera(Request request) {
  return std::make_unique<CameraSource>(std::move(request));
}

}  // namespace camtrig::aravis
