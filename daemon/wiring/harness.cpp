#include "daemon/wiring/harness.hpp"

#include <algorithm>

namespace camtrig::wiring {

Harness::Harness(const CameraSettings& camera, Groups& groups)
    : settings_(camera.wiring), group_(std::make_shared<Group>(settings_.group)) {
  check(camera);
  if (!settings_.group.empty()) group_ = groups.emplace(settings_.group, group_).first->second;
  if (settings_.output.is_used()) outputs_.emplace(camera);
  inputs_.emplace(camera, group_, [this] {
    if (outputs_) outputs_->note_fault();
  });
}

void Harness::connect(PipelineOptions& options, const SourceInfo& source) {
  options.group = group_;
  if (!outputs_) return;
  outputs_->set_rate(source.fps);
  options.observer = [this, next = std::move(options.observer)](const FrameReport& frame) {
    outputs_->observe(frame);
    if (next) next(frame);
  };
}

void Harness::note(const Notice& notice) {
  if (outputs_) outputs_->note(notice);
}

void Harness::note_stop() {
  if (outputs_) outputs_->note_stop();
}

void Harness::check(const CameraSettings& camera) const {
  const WiringSettings& next = camera.wiring;
  if (next.group != settings_.group || next.output != settings_.output ||
      next.input != settings_.input)
    throw UsageError("camera {}: its group, output.* and input.* change only with a restart",
                     camera.name);
  for (const std::string& name : settings_.output.alarms)
    if (name != any_alarm && std::ranges::count(camera.rules, name, &RuleSettings::name) == 0)
      throw UsageError("{}output.alarms names {:.200}, but the camera has no such rule",
                       camera.prefix(), name);
}

}  // namespace camtrig::wiring
