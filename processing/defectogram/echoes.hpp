#pragma once

#include "processing/defectogram/filter.hpp"
#include "processing/defectogram/scan.hpp"

namespace camtrig::defectogram {

/// Saves a table of the echoes in a filtered scan, from left to right, and returns their number.
/// An echo is the samples that lie within one link of each other. `unit` is what a level stands
/// for.
std::int64_t write_echoes(const Scan& scan, Mode mode, double unit,
                          const std::filesystem::path& path);

}  // namespace camtrig::defectogram
