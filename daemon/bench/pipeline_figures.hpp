#pragma once

#include <string>
#include <vector>

#include "pipeline/camera_settings.hpp"

namespace camtrig::bench {

/// The rate that rules are set up for, and that latency is taken at.
constexpr double camera_fps = 5000;

struct PipelineFigures {
  std::string backend;
  std::string backend_description;
  std::int64_t ring_frames = 0;
  double fresh_fps = 0;
  int recordings = 0;
  double fps = 0;                 ///< After the recordings have scattered the ring.
  double latency_fps = 0;         ///< `camera_fps`, or half of `fps` if that is less.
  std::vector<double> latencies;  ///< Seconds.
};

/// Times the whole pipeline, from a frame being in the ring to its verdict on the host.
PipelineFigures measure_pipeline(CameraSettings camera, const FrameLayout& layout);

}  // namespace camtrig::bench
