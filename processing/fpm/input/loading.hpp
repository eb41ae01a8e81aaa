#pragma once

#include "processing/fpm/input/stack.hpp"
#include "processing/fpm/input/tile_store.hpp"
#include "processing/fpm/remarks.hpp"
#include "processing/fpm/settings.hpp"

namespace camtrig::fpm {

/// The settings' optics, completed by the stack's. Throws UsageError if any are lacking.
Optics optics_of(const Settings& settings, const StackInfo& stack);

/// The settings' LEDs, or else the stack's. Throws UsageError if they are not one for each frame.
std::vector<Led> leds_of(const Settings& settings, const StackInfo& stack);

/// Puts the frame of LED i at place i of the store, and returns those that were there.
std::vector<Shot> load(Stack& stack, const std::vector<Led>& leds, const Settings& settings,
                       const TileStore& store, Remarks& remarks, const OnProgress& progress);

}  // namespace camtrig::fpm
