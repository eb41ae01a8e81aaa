#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capture/sim/scene.hpp"

namespace camtrig::test {

/// Parts of simulated scenes. Any two of the first may come together.
constexpr auto disturbances =
    std::to_array<std::string_view>({"flicker", "two_lamps", "drift", "exposure_step", "hot_pixels",
                                     "banding", "shake", "dark", "glare"});
constexpr auto objects =
    std::to_array<std::string_view>({"still", "large", "speck", "patch", "streak", "creeper"});

/// The names of each two disturbances together.
std::vector<std::string> disturbance_pairs();

/// A short clip of the named scene, in which the happening comes once, at any time after learning.
/// The seed also decides the size, depth, texture, noise and opacity and, unless given, the rate.
Scene draw_trial(const std::string& name, std::uint64_t seed, std::optional<double> fps = {});

/// Whether there is one event for each happening, at most two frames late, and no other.
bool is_right(const Scene& scene, std::span<const FrameNumber> events);

std::string describe(const Scene& scene);

/// The rule's events on a scene, at 8 bits and without a mosaic, that ffmpeg has compressed with
/// these options.
std::vector<FrameNumber> events_through_codec(Scene scene, const std::vector<std::string>& options);

}  // namespace camtrig::test
