#pragma once

#include "processing/fpm/model/view.hpp"

namespace camtrig::fpm {

/// Where the optical axis meets the board, as told by which frames are bright. That holds however
/// the board is turned.
struct BrightField {
  Point axis_mm;  ///< In the board's own coordinates.
  double radius_mm = 0;
  int bright_frames = 0;
  int expected_frames = 0;       ///< LEDs within the radius.
  bool fits = false;             ///< Whether those are the bright ones, but for the rim.
  bool fits_the_origin = false;  ///< Whether the board's origin would do as well.
};

BrightField find_bright_field(const View& view);

}  // namespace camtrig::fpm
