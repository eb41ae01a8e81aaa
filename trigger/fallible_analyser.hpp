#pragma once

#include "trigger/analyser.hpp"

namespace camtrig {

/// An analyser on a device that may fail, after which any member but `last_backup` may throw. It
/// copies its backgrounds to the host without holding up a batch.
class FallibleAnalyser : public Analyser {
 public:
  /// Starts a checkpoint of all that has been submitted. The one before it must be done.
  virtual void start_backup() = 0;
  /// Whether that is done now, and so has become `last_backup`. True once for each.
  virtual bool finish_backup() = 0;
  virtual Checkpoint last_backup() const = 0;
};

}  // namespace camtrig
