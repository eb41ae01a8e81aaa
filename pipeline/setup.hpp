#pragma once

#include <memory>

#include "pipeline/ring_plan.hpp"
#include "pipeline/tuning.hpp"
#include "trigger/trigger.hpp"

namespace camtrig {

/// A tuning with all that it takes to run, made ready away from the deciding thread.
struct Setup {
  Tuning tuning;
  RingShares shares;
  Trigger trigger;
  Analysis analysis;
  std::unique_ptr<Analyser>
      analyser;  ///< Null until it is applied, if the one in use can be retuned.
};

}  // namespace camtrig
