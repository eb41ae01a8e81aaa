#include "daemon/bench/pipeline_figures.hpp"

#include <atomic>
#include <thread>

#include "capture/inlet.hpp"
#include "daemon/bench/pictures.hpp"
#include "pipeline/pipeline.hpp"

namespace camtrig::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// What the benchmark's threads share for timing single frames.
struct Stopwatch {
  std::atomic<double> fps = 0;  ///< While it is 0, frames come as fast as they are taken.
  std::atomic<FrameNumber> first_paced = std::numeric_limits<FrameNumber>::max();
  std::vector<Clock::time_point> sent;
  std::vector<double> latencies;
};

/// Writes each slot once and then only announces it, as if a camera's DMA had filled it.
class ReadySource final : public Source {
 public:
  ReadySource(const FrameLayout& layout, Stopwatch& stopwatch)
      : info_{"benchmark", layout, camera_fps},
        pictures_(layout, Content::scene),
        stopwatch_(stopwatch) {}

  const SourceInfo& info() const override { return info_; }

  void run(Inlet& inlet) override {
    while (stopwatch_.fps == 0 && send(inlet, [] {})) {
    }
    if (inlet.stop_wanted()) return;
    std::this_thread::sleep_for(500ms);  // For the backlog to clear.
    stopwatch_.first_paced = number_;
    const auto period = std::chrono::round<Clock::duration>(Seconds(1 / stopwatch_.fps));
    auto due = Clock::now();
    for (Clock::time_point& sent : stopwatch_.sent) {
      send(inlet, [&] {
        while ((sent = Clock::now()) < due) std::this_thread::yield();
        due = std::max(due + period, sent + period / 2);
      });
    }
  }

 private:
  template <class Wait>
  bool send(Inlet& inlet, Wait wait) {
    const std::optional<Slot> slot = inlet.take_slot(Clock::time_point::max());
    if (!slot || inlet.stop_wanted()) return false;
    // The first lap takes the slots in order.
    if (*slot == painted_) pictures_.copy_to(inlet.pixels(*slot), painted_++);
    wait();
    inlet.publish(*slot, {number_++});
    return true;
  }

  SourceInfo info_;
  Pictures pictures_;
  Stopwatch& stopwatch_;
  Slot painted_ = 0;
  FrameNumber number_ = 0;
};

/// Holds on to frames as a disk would, and writes nothing.
class PretendDisk final : public Archive {
  struct PretendDraft final : Draft {
    void append(std::span<const FrameView> /*frames*/) override {
      std::this_thread::sleep_for(1ms);
    }
    void finish(Event& /*event*/) override {}
  };
  std::unique_ptr<Draft> begin(const Event& /*event*/) override {
    return std::make_unique<PretendDraft>();
  }
};

/// Waits briefly, and returns how many recordings have ended meanwhile.
int listen(Pipeline& pipeline) {
  int recordings = 0;
  for (const Notice& notice : pipeline.take_notices(1ms)) {
    if (const auto* event = std::get_if<Event>(&notice))
      recordings += event->unsaved_because.empty();
    const auto* change = std::get_if<StateChange>(&notice);
    if (change != nullptr && change->state == State::failed) throw Error("{}", change->detail);
  }
  return recordings;
}

double sustained_fps(Pipeline& pipeline) {
  const std::int64_t frames = pipeline.status().frames;
  const auto start = Clock::now();
  std::this_thread::sleep_for(1s);
  return static_cast<double>(pipeline.status().frames - frames) /
         Seconds(Clock::now() - start).count();
}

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
  // Far larger than any cache.
  const auto slots =
      static_cast<double>(std::clamp<std::size_t>((1 << 30) / layout.bytes(), 64, 1 << 17));
  const double event_half = std::floor(slots / 24);
  camera.ring = config::Amount{slots};
  camera.pre = camera.post = config::Amount{event_half};

  camera.extend = false;

  Stopwatch stopwatch;
  const auto on_verdict = [&stopwatch](const FrameReport& frame) {
    if (frame.stamp.number < stopwatch.first_paced) return;
    stopwatch.latencies.push_back(
        Seconds(Clock::now() - stopwatch.sent[frame.stamp.number - stopwatch.first_paced]).count());
  };
  Pipeline pipeline(camera, std::make_unique<ReadySource>(layout, stopwatch),
                    {std::make_unique<PretendDisk>(), on_verdict});
  PipelineFigures figures{pipeline.facts().backend, pipeline.facts().backend_description,
                          pipeline.facts().ring_frames};
  pipeline.start();
  while (pipeline.status().frames < figures.ring_frames + pipeline.facts().learning_frames)
    listen(pipeline);
  figures.fresh_fps = sustained_fps(pipeline);
  figures.recordings = scatter(pipeline, static_cast<std::int64_t>(event_half));
  figures.fps = sustained_fps(pipeline);

  figures.latency_fps = std::clamp(figures.fps / 2, 1.0, camera_fps);
  stopwatch.sent.resize(static_cast<std::size_t>(2 * figures.latency_fps));
  stopwatch.latencies.reserve(stopwatch.sent.size());
  stopwatch.fps = figures.latency_fps;
  while (pipeline.status().state != State::ended) {
    std::this_thread::sleep_for(100ms);
    listen(pipeline);
  }
  figures.latencies = std::move(stopwatch.latencies);
  return figures;
}

}  // namespace camtrig::bench
