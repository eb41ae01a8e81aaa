#pragma once

#include <chrono>
#include <string>

#include "daemon/rig/rig.hpp"

namespace camtrig {

/// Keeps systemd informed, if that has started the daemon. Main thread only.
class ServiceManager {
 public:
  ServiceManager();

  static void note_ready();
  static void note_reloading();
  static void note_stopping();
  /// Feeds the watchdog, unless a camera hangs. Call it often.
  void tend(const Rig& rig);

 private:
  std::chrono::microseconds period_;
  bool has_watchdog_ = false;
  std::chrono::steady_clock::time_point next_;
  std::string summary_;
};

}  // namespace camtrig
