#include "daemon/watch/service_manager.hpp"

#include <systemd/sd-daemon.h>

#include <algorithm>

namespace camtrig {

using namespace std::chrono_literals;

ServiceManager::ServiceManager() : period_(1s) {
  std::uint64_t limit = 0;
  has_watchdog_ = sd_watchdog_enabled(0, &limit) > 0;
  if (has_watchdog_) period_ = std::min(period_, std::chrono::microseconds(limit / 4));
}

void ServiceManager::note_ready() { sd_notify(0, "READY=1"); }

void ServiceManager::note_reloading() { sd_notify(0, "RELOADING=1"); }

void ServiceManager::note_stopping() { sd_notify(0, "STOPPING=1"); }

void ServiceManager::tend(const Rig& rig) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + period_;

  bool any_hangs = false;
  std::string summary;
  for (const Camera& camera : rig.cameras()) {
    const Status status = camera.status();
    // A camera that is away or silent is no reason to restart the others.
    any_hangs |= status.state == State::hung;
    summary += fmt::format("{}{}: {}, {}, {} lost", summary.empty() ? "" : "; ", camera.name(),
                           state_names.at(static_cast<int>(status.state)),
                           counted(status.events, "event"), status.lost());
  }
  if (std::exchange(summary_, summary) != summary) sd_notifyf(0, "STATUS=%s", summary.c_str());
  if (has_watchdog_ && !any_hangs) sd_notify(0, "WATCHDOG=1");
}

}  // namespace camtrig
