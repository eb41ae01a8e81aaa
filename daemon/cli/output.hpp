#pragma once

#include <optional>
#include <span>

#include "capture/event.hpp"
#include "config/value_json.hpp"
#include "core/frame_layout.hpp"

namespace camtrig::cli {

void print_json(const Json& json);

/// Throws Error if standard output could not take what was printed.
void flush_output();

Json events_json(std::span<const Event> events);

/// Size, depth and rate.
Json shape_json(const FrameLayout& layout, std::optional<double> fps);

}  // namespace camtrig::cli
