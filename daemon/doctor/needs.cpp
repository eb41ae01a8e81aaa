#include "daemon/doctor/needs.hpp"

#include <arpa/inet.h>

#include "core/memory.hpp"
#include "pipeline/ring_plan.hpp"

namespace camtrig::doctor {

Needs needs_of(const CameraSettings& camera, const std::optional<FrameLayout>& layout) {
  Needs needs{.camera = camera.name, .backend = camera.backend.choice};
  SourceInfo source;
  if (camera.source.source && !camera.source.camera()) {
    source = open_source(camera.source, true, camera.prefix())->info();
  } else {
    const std::string name = camera.source.camera().value_or("");
    const bool is_address = inet_pton(AF_INET, name.c_str(), &needs.address) == 1;
    needs.link = is_address ? Needs::Link::network : Needs::Link::either;
    if (!layout || !camera.source.fps) return needs;
    source = {name, *layout, *camera.source.fps};
  }

  const Tuning tuning = make_tuning(camera, source, 0);
  const RingUse use{source};
  const Slot slots = ring_size(camera, tuning, use, available_memory());
  const auto frame = static_cast<double>(source.layout.bytes());
  needs.per_second = frame * source.fps;
  needs.ring = frame * slots;
  needs.event = frame * tuning.event_frames();
  needs.longest_event = camera.extend ? frame * tuning.policy->max_length : needs.event;
  needs.backlog = frame * share_ring(slots, tuning, use).budget;
  return needs;
}

}  // namespace camtrig::doctor
