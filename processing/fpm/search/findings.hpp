#pragma once

#include "config/value.hpp"
#include "processing/fpm/search/search.hpp"

namespace camtrig::fpm {

/// The model under the names of the settings that would give it.
config::Values describe(const Found& found, const Optics& optics, const Settings& settings);

/// Says in words what was found, and what the frames cannot tell.
void explain(const Found& found, const View& middle, const Settings& settings, Remarks& remarks);

}  // namespace camtrig::fpm
