#pragma once

#include <deque>
#include <map>
#include <string>

#include "daemon/control/library.hpp"
#include "daemon/control/previews.hpp"
#include "daemon/control/subscriptions.hpp"
#include "daemon/control/takes.hpp"
#include "daemon/settings/tuner.hpp"
#include "daemon/watch/journal.hpp"

namespace camtrig::control {

/// Answers the protocol's requests, whichever way they came. Main thread only.
class Service {
 public:
  /// Those that are not one camera's, by name.
  using SharedAlarms = std::function<std::map<std::string, std::string>()>;

  Service(Rig& rig, Tuner& tuner, const Journal& journal, SharedAlarms shared_alarms);

  /// Never waits. A `set` is only queued.
  void handle(const Call& call);
  /// Carries out the oldest `set`, which may take seconds. False if there is none.
  bool change_settings(const Idle& idle);
  /// From now on, only requests that read are served.
  void note_stop();

  /// Call it often.
  void tend();
  void note_event(const Event& event);
  Subscriptions& subscriptions() { return subscriptions_; }
  Takes& takes() { return takes_; }

  /// Of one camera, or all if the name is empty.
  v1::Status status(const std::string& camera) const;

 private:
  using Order = std::function<std::future<FrameNumber>(Camera&)>;

  v1::Status status_for(const Call& call) const;
  void dispatch(const Call& call);
  void command(const Call& call, const char* done, const Order& order);
  void paint(const Call& call);
  std::vector<Camera*> cameras_for(const Call& call) const;
  Camera& camera_for(const Call& call) const;

  Rig& rig_;
  Tuner& tuner_;
  const Journal& journal_;
  SharedAlarms shared_alarms_;
  std::string started_;
  bool stopping_ = false;
  std::deque<Call> changes_;
  Takes takes_;
  Subscriptions subscriptions_;
  Previews previews_;
  std::chrono::steady_clock::time_point next_sweep_;
  Library library_;  ///< The librarian's.
  Worker librarian_;
  Worker waiter_;  ///< For the cameras to obey a command.
};

}  // namespace camtrig::control
