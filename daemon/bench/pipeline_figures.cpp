#include "daemon/bench/pipeline_figures.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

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

struct TimedCamera {
  TimedCamera(const CameraSettings& settings, const FrameLayout& layout)
      : pipeline(settings, make_ready_source(layout, stopwatch),
                 {make_pretend_disk(), [this](const FrameReport& frame) { note(frame); }}) {}

  void note(const FrameReport& frame) {
    if (frame.stamp.number < stopwatch.first_paced) return;
    latencies.push_back(
        Seconds(Clock::now() - stopwatch.sent[frame.stamp.number - stopwatch.first_paced]).count());
  }

  Stopwatch stopwatch;
  std::vector<double> latencies;
  Pipeline pipeline;
};

double total_fps(std::deque<TimedCamera>& cameras) {
  std::vector<std::future<double>> rates;
  rates.reserve(cameras.size());
  for (TimedCamera& camera : cameras)
    rates.push_back(std::async(std::launch::async, sustained_fps, std::ref(camera.pipeline)));
  double total = 0;
  for (auto& rate : rates) total += rate.get();
  return total;
}

}  // namespace

PipelineFigures measure_pipeline(CameraSettings settings, const FrameLayout& layout, int count) {
  settings.ring = large_ring(layout);
  const double event_half = std::floor(settings.ring->count / 24);
  settings.pre = settings.post = config::Amount{event_half};
  settings.extend = false;

  std::deque<TimedCamera> cameras;
  for (int i = 0; i < count; ++i) warm_up(cameras.emplace_back(settings, layout).pipeline);
  const Pipeline::Facts& facts = cameras.front().pipeline.facts();
  PipelineFigures figures{facts.backend, facts.backend_description, facts.ring_frames};
  figures.fresh_fps = total_fps(cameras);
  for (TimedCamera& camera : cameras)
    figures.recordings += scatter(camera.pipeline, static_cast<std::int64_t>(event_half));
  figures.fps = total_fps(cameras);

  constexpr Seconds length(2);
  figures.latency_fps = paced_fps(figures.fps / count);
  for (TimedCamera& camera : cameras) camera.stopwatch.drain(camera.pipeline);
  for (TimedCamera& camera : cameras) {
    camera.latencies.reserve(static_cast<std::size_t>(length.count() * figures.latency_fps));
    camera.stopwatch.pace(camera.pipeline, figures.latency_fps, length);
  }
  for (TimedCamera& camera : cameras) {
    await_end(camera.pipeline);
    std::ranges::copy(camera.latencies, std::back_inserter(figures.latencies));
  }
  return figures;
}

}  // namespace camtrig::bench
