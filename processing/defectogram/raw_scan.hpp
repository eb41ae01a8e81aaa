#pragma once

#include "processing/defectogram/input.hpp"

// Bare samples, whose shape the settings state.

namespace camtrig::defectogram {

Input read_raw_scan(const stage::Run& run, const Settings::Raw& raw);
void write_by_columns(const stage::Run& run, const Scan& scan, const stage::Path& path);

}  // namespace camtrig::defectogram
