#pragma once

#include <string>
#include <vector>

#include "processing/fpm/model/tiling.hpp"

namespace camtrig::fpm {

/// What stitching must know of the tiles. The parts of one run have the same.
struct Layout {
  Tiling tiling;
  Size pupil;
  int upsample = 0;
  std::int64_t passes = 0;
  double pixel_um = 0;            ///< Of the result.
  double bowl = 0;                ///< As in Model.
  std::uint64_t fingerprint = 0;  ///< Of the frames and the optics.

  constexpr Size tile() const { return tiling.tile * upsample; }
  constexpr Size field() const { return Size{tiling.field.width, tiling.field.height} * upsample; }
  constexpr bool operator==(const Layout&) const = default;
};

struct SolvedTile {
  Field picture;
  Field pupil;
  std::vector<std::uint16_t> raw;  ///< The frame nearest the axis.
  std::vector<double> pass_residuals;
  double energy = 0;
  std::int64_t dropped_frames = 0;
};

struct Seconds {
  double reading = 0;
  double search = 0;
  double solver = 0;
  double with_transfers = 0;
};

/// Takes tiles in reading order.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void add(const SolvedTile& tile) = 0;
};

}  // namespace camtrig::fpm
