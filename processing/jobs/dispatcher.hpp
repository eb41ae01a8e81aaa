#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "core/doorbell.hpp"
#include "processing/jobs/lock_file.hpp"
#include "processing/jobs/runner.hpp"
#include "processing/jobs/store.hpp"

namespace camtrig::jobs {

/// The thread that hands the store's jobs to runners and follows them. All that it knows is in the
/// store and the attempts' folders, so it goes on where a killed one left off. With no job under
/// way it sleeps.
class Dispatcher {
 public:
  struct Conditions {
    std::shared_ptr<const Setup> setup;
    CaptureNeeds capture;

    bool card_is_free() const { return !capture.card || setup->settings.share_gpu; }
    bool pauses() const { return capture.respite && setup->settings.give_way; }
  };

  Dispatcher(Store& store, Conditions conditions);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  /// Stops the local jobs and puts them back in the queue. Slurm's go on.
  ~Dispatcher();

  // For any thread.
  void update(Conditions conditions);
  /// After a change to the store.
  void wake();
  /// Why jobs make no headway, or "".
  std::string trouble() const;

 private:
  void work(const std::stop_token& stop);
  bool round(const Conditions& conditions, bool leaving);
  void guarded(const std::function<void()>& step);
  void follow(const Job& job, bool must_yield);
  void start(const Conditions& conditions, JobId id);
  void report(const Job& job);
  Runner& runner(RunnerKind kind) { return *runners_.at(static_cast<int>(kind)); }

  Store& store_;
  std::filesystem::path queue_dir_;
  LockFile pause_;
  std::array<std::unique_ptr<Runner>, 2> runners_{make_local_runner(), make_slurm_runner()};
  std::string round_trouble_;
  bool may_prune_ = true;
  Doorbell doorbell_;
  std::atomic<std::chrono::steady_clock::time_point> woken_at_;

  mutable std::mutex mutex_;
  Conditions conditions_;
  std::string trouble_;

  std::jthread thread_;
};

}  // namespace camtrig::jobs
