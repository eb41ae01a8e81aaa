#pragma once

#include <memory>
#include <string>

#include "core/error.hpp"
#include "processing/jobs/attempt.hpp"
#include "processing/jobs/setup.hpp"

namespace camtrig::jobs {

/// What a runner knows of an attempt. The last three phases are over.
struct Sighting {
  enum class Phase : std::uint8_t {
    waiting,
    running,
    gone,       ///< Its ending says how it went. Without one it was interrupted.
    killed,     ///< As running it again would be.
    cancelled,  ///< By someone, outside camtrig.
  };

  Phase phase = Phase::gone;
  std::string detail;

  bool is_over() const { return phase >= Phase::gone; }
};

/// The runner takes no job for the moment, through no fault of the job.
class NotNow : public Error {
 public:
  using Error::Error;
};

/// Starts `camtrig supervise` somewhere, and finds it again, also if an earlier daemon started it.
/// Used by the dispatcher's thread. Every call may throw Error.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Comes before the others in each round. Throws if the runner is out of reach.
  virtual void refresh() {}
  /// Any failure but NotNow fails the job.
  virtual void start(const Setup& setup, const Job& job, const Attempt& attempt) = 0;
  virtual Sighting look(const Job& job, const Attempt& attempt) = 0;
  /// Called in each round from the order's withdrawal until the attempt is over.
  virtual void hurry(const Job& job, const Attempt& attempt) = 0;
};

std::unique_ptr<Runner> make_local_runner();
std::unique_ptr<Runner> make_slurm_runner();

}  // namespace camtrig::jobs
