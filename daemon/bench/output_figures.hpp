#pragma once

#include <string>
#include <vector>

#include "pipeline/camera_settings.hpp"

namespace camtrig::bench {

struct OutputFigures {
  std::string backend;
  std::string backend_description;
  double fps = 0;
  std::int64_t events = 0;
  std::vector<double> latencies;  ///< Seconds, for each event whose datagram came.
};

/// Times a frame from being in the ring to another thread holding its event's datagram, on
/// loopback.
OutputFigures measure_output(CameraSettings camera, const FrameLayout& layout);

}  // namespace camtrig::bench
