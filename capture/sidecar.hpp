#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "capture/event.hpp"
#include "config/value_json.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

constexpr int sidecar_version = 1;

/// As "2027-01-02T08:06:56.123456789Z".
std::string utc_text(UtcTime time);

/// An event as commands list it.
Json event_json(const Event& event);

/// The reverse, for what a list of events shows: without the settings, the device and the group.
Event event_of(const Json& sidecar, const std::filesystem::path& recording);

/// All that is stored beside a recording.
Json sidecar_json(const Event& event, const FrameLayout& layout, double fps);

/// Nothing if the file is absent, damaged or not one of our sidecars.
std::optional<Json> read_sidecar(const std::filesystem::path& path);

/// The frames of `whole` that are not `present`.
std::vector<FrameRange> gaps_in(FrameRange whole, const std::vector<FrameRange>& present);
Json ranges_json(const std::vector<FrameRange>& ranges);

std::filesystem::path sidecar_path(const std::filesystem::path& recording);

/// Reads a recording whole and compares it with its sidecar, which it returns; nothing if there is
/// no sidecar of ours. Throws Error if either is damaged or they disagree.
std::optional<Json> check_recording(const std::filesystem::path& recording,
                                    const FrameLayout& layout);

}  // namespace camtrig
