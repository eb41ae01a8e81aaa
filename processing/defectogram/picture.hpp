#pragma once

#include "processing/defectogram/scan.hpp"

namespace camtrig::defectogram {

/// A PNG image of the scan in grey and, under it, what was kept in red to yellow and what was
/// dropped in blue. A scan too long for a browser is narrowed, to the peak of every few columns.
void write_picture(const Scan& before, const Scan& after, int full_scale,
                   const std::filesystem::path& path);

}  // namespace camtrig::defectogram
