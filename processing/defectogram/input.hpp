#pragma once

#include <optional>

#include "processing/defectogram/scan.hpp"
#include "processing/defectogram/settings.hpp"
#include "processing/sdk/stage.hpp"

namespace camtrig::defectogram {

struct Input {
  Scan scan;
  int full_scale;  ///< In the scan's levels.
  /// If a text matrix had to be scaled to 16 bits: its numbers, and what one level stands for.
  std::optional<Scan> values;
  double unit = 1;
};

/// Reads the run's input, whichever kind it is.
Input read_input(const stage::Run& run, const Settings& settings);

/// Nothing unless the input is a PNG, PGM or TIFF image that is too large to be a frame.
std::optional<Input> read_long_image(const stage::Run& run);

}  // namespace camtrig::defectogram
