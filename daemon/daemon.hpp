#pragma once

#include <functional>

#include "daemon/control/net/server.hpp"
#include "daemon/control/service.hpp"
#include "daemon/jobs/desk.hpp"
#include "daemon/watch/service_manager.hpp"
#include "daemon/watch/watchkeeper.hpp"

namespace camtrig {

struct DaemonOptions {
  std::function<SettingsBook()> reread;  ///< The file and --set, at SIGHUP.
  /// A demonstration leaves no changed settings behind, and makes do with any free port.
  bool is_demo = false;
  std::function<void(const Event&)> on_event = [](const Event& /*event*/) {};
};

/// The cameras and all that lets operators run them, around the main thread's loop.
class Daemon {
 public:
  /// Throws Error if it cannot start. Signals must have been deferred.
  Daemon(SettingsBook book, DaemonOptions options);
  ~Daemon();

  /// Until a signal stops it, or `is_done`. Returns when all that was held is saved.
  void run(const std::function<bool()>& is_done);

  Rig& rig() { return rig_; }
  const std::string& page_address() const { return server_.page_address(); }
  v1::Status status() const { return service_.status(""); }

 private:
  using Clock = std::chrono::steady_clock;

  /// Waits for a task until the next tending, and does whichever is due.
  void turn();
  /// Brings the next tending forward.
  void hurry();
  void tend();
  void reload(const Idle& idle);
  void note(const std::string& camera, const Notice& notice);
  void note(const v1::JournalEntry& entry);
  std::map<std::string, std::string> shared_alarms() const;
  const Settings& settings() const { return tuner_.book().settings(); }

  DaemonOptions options_;
  bool stop_wanted_ = false;
  bool reload_wanted_ = false;
  bool stopping_ = false;
  Clock::time_point last_tending_;
  Clock::time_point next_tending_;

  // Each is destroyed before those above it, which it may use.
  control::Server server_;
  TaskQueue inbox_;
  Hooks hooks_;
  Rig rig_;
  Journal journal_;
  Watchkeeper watchkeeper_;
  ServiceManager service_manager_;
  Tuner tuner_;
  control::Service service_;
  jobs::Desk jobs_;
};

}  // namespace camtrig
