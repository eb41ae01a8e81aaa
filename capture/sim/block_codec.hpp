#pragma once

#include <cstdint>
#include <span>

#include "capture/sim/scene.hpp"

namespace camtrig::sim {

/// Brings `decoded` as close to `source` as the scene's codec would. It codes each 8x8 block's
/// change by a quantised DCT, so a block that changed little repeats exactly. A key frame starts
/// afresh. Both spans hold a whole frame.
void transcode(const Scene& scene, bool key_frame, std::span<const std::uint16_t> source,
               std::span<std::uint16_t> decoded);

}  // namespace camtrig::sim
