#pragma once

#include <span>
#include <string>
#include <vector>

#include "pipeline/frame_report.hpp"

// A row for each frame: its number and time, then each rule's score, verdict and readings.

namespace camtrig {

std::string readings_header(std::span<const Rule> rules);

/// Replaces `cells` with a frame's, NaN for those that are not there. `time` counts from `start`.
void gather_readings(const FrameReport& frame, UtcTime start, std::vector<double>& cells);

std::string readings_row(std::span<const double> cells);

}  // namespace camtrig
