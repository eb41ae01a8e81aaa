#pragma once

#include "processing/defectogram/input.hpp"

// Bare samples, whose shape the settings state.

namespace camtrig::defectogram {

Input read_raw_scan(const stage::Run& run, const Settings::Raw& raw);
void write_raw_scan(const stage::Run& run, const Scan& scan, const stage::Path& path,
                    Settings::Raw::Order order);

}  // namespace camtrig::defectogram
