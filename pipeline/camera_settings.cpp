#include "pipeline/camera_settings.hpp"

namespace camtrig {

void CameraSettings::declare(const config::Section& section) {
  source.declare(section);
  section.add("pre", pre, config::length(), "How much is saved from before an event.");
  section.add("post", post, config::length(), "How much is saved from after it.");
  section.add(
      "extend", extend, config::flag(),
      "Whether `post` counts from the last frame in which the rule is true, not the first.");
  section.add("max_length", max_length, config::length(),
              "The longest recording. Default: 10 s or 4 x (pre + post), whichever is longer.");
  section.add(
      "ring", ring, config::length_or_size(),
      "Memory for frames. Default: 3 x (pre + post); more if that leaves under 0.1 s for "
      "analysis beside two events, less if memory is short. `scan` takes only what it needs.");
  section.add("learn", learn, config::length(),
              "How long a background is learnt for. Default: 32 frames or 0.1 s, whichever is "
              "longer, but at most a quarter of a file. At least 8 frames.");
  backend.declare(section);
  wiring.declare(section);
  for (RuleSettings& rule : rules) rule.declare(section.under("rule").under(rule.name));
}

bool CameraSettings::needs_restart_for(const CameraSettings& next) const {
  return next.source != source || next.ring != ring || next.backend != backend;
}

}  // namespace camtrig
