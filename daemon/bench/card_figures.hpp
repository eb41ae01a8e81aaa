#pragma once

#include <array>

#include "daemon/bench/pictures.hpp"
#include "gpu/ceilings.hpp"
#include "pipeline/camera_settings.hpp"

namespace camtrig::bench {

struct CardFigures {
  double link_bytes_per_second = 0;
  /// The measure kernel with the frames already on the card, for each kind of content.
  std::array<double, content_names.size()> resident_bytes_per_second{};
  gpu::CubSpeed cub;
  // By CUDA events, over a stream of batches.
  double link_busy = 0;           ///< The share of the time in which a copy was under way.
  double kernels_overlapped = 0;  ///< The share of the kernels' time in which one was.
};

CardFigures measure_card(const CameraSettings& camera, const FrameLayout& layout, Slot slots);

}  // namespace camtrig::bench
