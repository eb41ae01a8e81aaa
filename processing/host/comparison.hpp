#pragma once

#include "processing/host/plugin.hpp"

namespace camtrig::stage {

/// Of a stage's two outputs: whether they are `identical` and, if that can be told, their
/// `max_difference`, by the stage's own measure or else in grey levels.
Json compare_outputs(const Plugin& plugin, const Path& cpu, const Path& gpu);

}  // namespace camtrig::stage
