#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "daemon/wiring/inputs.hpp"
#include "daemon/wiring/outputs.hpp"
#include "pipeline/pipeline.hpp"

namespace camtrig::wiring {

using Groups = std::map<std::string, std::shared_ptr<Group>>;

/// One camera's group, outputs and inputs. It outlives each of the camera's pipelines, and says
/// "not ready" while there is none.
class Harness {
 public:
  /// Takes the camera's group from `groups`, or adds it.
  Harness(const CameraSettings& camera, Groups& groups);

  const std::shared_ptr<Group>& group() const { return group_; }
  /// For a pipeline about to be made, once `options` has its other observer.
  void connect(PipelineOptions& options, const SourceInfo& source);
  /// Each of that pipeline's notices.
  void note(const Notice& notice);
  /// The daemon has begun to stop.
  void note_stop();
  /// Throws UsageError unless the camera can change to these settings while it runs.
  void check(const CameraSettings& camera) const;

 private:
  WiringSettings settings_;
  std::shared_ptr<Group> group_;
  std::optional<Outputs> outputs_;
  std::optional<Inputs> inputs_;
};

}  // namespace camtrig::wiring
