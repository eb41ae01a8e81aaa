#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "capture/event.hpp"

namespace camtrig {

/// Asks a camera to record around an instant.
struct Summons {
  UtcTime instant;
  std::vector<Cause> causes;
  std::shared_ptr<const Happening> happening;
};

/// Cameras that record together. Any thread may call it, and its members may come and go.
class Group {
 public:
  /// One member's summonses.
  class Inbox {
   public:
    /// One that `stands_in` is summoned only while its camera has no other.
    explicit Inbox(std::string camera, bool stands_in = false)
        : camera_(std::move(camera)), stands_in_(stands_in) {}

   private:
    friend class Group;
    std::string camera_;
    bool stands_in_;
    std::vector<Summons> summonses_;
    std::atomic<bool> filled_ = false;
  };

  /// A rule or an input that has fired.
  struct Sighting {
    std::string camera;
    UtcTime instant;
    /// A happening this near is the same one, unless this witness has reported it already.
    std::chrono::nanoseconds tolerance{};
    std::vector<Cause> causes;
    /// Of the member that saw it, which is not summoned; null for an input.
    const Inbox* witness = nullptr;
  };

  /// Without a name it is a camera on its own, and has no happenings.
  explicit Group(std::string name = "") : name_(std::move(name)) {}

  void enrol(Inbox& inbox);
  void withdraw(Inbox& inbox);

  /// Summons the members.
  std::shared_ptr<const Happening> report(Sighting sighting);
  /// Moves an inbox's summonses to the end of `into`. Takes no lock if there are none.
  void collect(Inbox& inbox, std::vector<Summons>& into);

 private:
  struct Known {
    std::shared_ptr<const Happening> happening;
    std::set<std::pair<std::string, const Inbox*>> witnesses;
  };

  std::shared_ptr<const Happening> identify(const Sighting& sighting);

  const std::string name_;
  std::mutex mutex_;
  std::vector<Inbox*> members_;
  std::deque<Known> recent_;
};

}  // namespace camtrig
