#include "daemon/bench/pipeline_figures.hpp"

#include <cmath>

#include "daemon/bench/ready_source.hpp"

namespace camtrig::bench {
namespace {

/// Records in bursts of four events that overlap, while frames keep coming at full speed.
int scatter(Pipeline& pipeline, std::int64_t spacing) {
  constexpr int wanted = 100;
  int recordings = 0;
  for (FrameNumber next = 0; recordings < wanted; recordings += listen(pipeline)) {
    const std::int64_t now = pipeline.status().frames;
    if (now < next) continue;
    const FrameNumber first = now + 4 * spacing;
    for (int i = 0; i < 4; ++i) pipeline.trigger(first + i * spacing);
    next = first + 12 * spacing;
  }
  return recordings;
}

}  // namespace

PipelineFigures measure_pipeline(CameraSettings camera, const FrameLayout& layout) {
  camera.ring = large_ring(layout);
  const double event_half = std::floor(camera.ring->count / 24);
  camera.pre = camera.post = config::Amount{event_half};
  camera.extend = false;

  Stopwatch stopwatch;
  std::vector<double> latencies;
  const auto on_verdict = [&](const FrameReport& frame) {
    if (frame.stamp.number < stopwatch.first_paced) return;
    latencies.push_back(
        Seconds(Clock::now() - stopwatch.sent[frame.stamp.number - stopwatch.first_paced]).count());
  };
  Pipeline pipeline(camera, make_ready_source(layout, stopwatch),
                    {make_pretend_disk(), on_verdict});
  PipelineFigures figures{pipeline.facts().backend, pipeline.facts().backend_description,
                          pipeline.facts().ring_frames};
  warm_up(pipeline);
  figures.fresh_fps = sustained_fps(pipeline);
  figures.recordings = scatter(pipeline, static_cast<std::int64_t>(event_half));
  figures.fps = sustained_fps(pipeline);

  constexpr Seconds length(2);
  figures.latency_fps = paced_fps(figures.fps);
  latencies.reserve(static_cast<std::size_t>(length.count() * figures.latency_fps));
  stopwatch.pace(figures.latency_fps, length);
  await_end(pipeline);
  figures.latencies = std::move(latencies);
  return figures;
}

}  // namespace camtrig::bench
