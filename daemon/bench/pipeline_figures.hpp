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
  double fps = 0;                 ///< Of all cameras, after recordings have scattered the rings.
  double latency_fps = 0;         ///< Of each: `camera_fps`, or half its rate if that is less.
  std::vector<double> latencies;  ///< Seconds.
};

/// Times `count` whole pipelines at once, from a frame being in the ring to its verdict on the
/// host.
PipelineFigures measure_pipeline(CameraSettings settings, const FrameLayout& layout, int count);

}  // namespace camtrig::bench
