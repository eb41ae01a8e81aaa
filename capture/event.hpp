#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "core/frame.hpp"
#include "core/region.hpp"

namespace camtrig {

/// Stands for the rule in an event that was triggered by hand.
constexpr const char* manual_cause = "manual";

/// Why one rule fired.
struct Cause {
  std::string rule;
  std::string reason;
  double score = 0;
  double threshold = 0;
  Region where;
  std::string camera;  ///< Whose rule or input it was; empty for the camera's own rule.
};

/// What the cameras of a group record together. Their events share one of these.
struct Happening {
  std::string group;
  std::string camera;  ///< The first to report it.
  UtcTime instant;
};

enum class EndReason : std::uint8_t {
  post,
  source_end,
  max_length,
  ring_full,
  shutdown,
  error,
  camera_lost,
  interrupted  ///< The program was killed, or gave the recording up, and it was recovered later.
};

inline constexpr std::array end_reason_names{"post",        "source_end", "max_length",
                                             "ring_full",   "shutdown",   "error",
                                             "camera_lost", "interrupted"};

/// How much an event records, in frames. An event keeps the policy that it opened under.
struct EventPolicy {
  std::string camera;
  std::int64_t pre = 0;
  std::int64_t post = 0;
  bool extend = true;
  std::int64_t max_length = 1;
  int settings_number = 0;
  config::Values settings;
  /// Slots are reserved frame by frame, so `post` may be more than the ring holds.
  bool streams = false;
};

struct Event {
  std::shared_ptr<const EventPolicy> policy;
  FrameStamp trigger;
  std::vector<Cause> causes;                   ///< At least one.
  std::shared_ptr<const Happening> happening;  ///< Null outside a group.
  config::SharedValues device;                 ///< A real camera's true values.

  // Known when it closes.
  FrameRange frames;
  std::vector<FrameRange> missing;
  EndReason end_reason = EndReason::post;

  // Known when saving has ended.
  std::filesystem::path path;  ///< Empty if it was not saved.
  std::string checksum;
  std::string unsaved_because;  ///< Empty if it was saved, or was not to be.

  /// Whether another camera or an input began it.
  bool is_summoned() const { return !causes.front().camera.empty(); }
  bool ended_naturally() const {
    return end_reason == EndReason::post || end_reason == EndReason::source_end;
  }
  bool complete() const { return ended_naturally() && missing.empty() && unsaved_because.empty(); }
};

}  // namespace camtrig
