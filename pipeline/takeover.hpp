#pragma once

#include <functional>
#include <memory>
#include <string>

#include "trigger/fallible_analyser.hpp"

namespace camtrig {

/// Gets the error, and returns a new analyser for the same analysis.
using MakeSuccessor = std::function<std::unique_ptr<Analyser>(const std::string& error)>;

/// Analyses on `first` until it fails. Its successor then replays the frames since the last backup
/// and goes on, so that the findings are as if nothing had happened.
///
/// The caller must leave the slots of the last `kept_frames` that it collected unchanged. Backups
/// are spaced to fit, so too few cost speed, never exactness.
std::unique_ptr<Analyser> with_takeover(std::unique_ptr<FallibleAnalyser> first,
                                        std::int64_t kept_frames, MakeSuccessor make_successor);

}  // namespace camtrig
