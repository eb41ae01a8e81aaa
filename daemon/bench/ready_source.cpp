#include "daemon/bench/ready_source.hpp"

#include <thread>

#include "capture/inlet.hpp"
#include "daemon/bench/pictures.hpp"
#include "daemon/bench/pipeline_figures.hpp"

namespace camtrig::bench {
namespace {

using namespace std::chrono_literals;

class ReadySource final : public Source {
 public:
  ReadySource(const FrameLayout& layout, Stopwatch& stopwatch, Retouch retouch)
      : info_{"benchmark", layout, camera_fps},
        pictures_(layout, Content::scene),
        stopwatch_(stopwatch),
        retouch_(std::move(retouch)) {}

  const SourceInfo& info() const override { return info_; }

  void run(Inlet& inlet) override {
    while (stopwatch_.flat_out && send(inlet, [] {})) {
    }
    stopwatch_.first_paced = number_;
    while (stopwatch_.fps == 0) {
      if (inlet.stop_wanted()) return;
      std::this_thread::sleep_for(1ms);
    }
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
    if (retouch_) retouch_(number_, inlet.pixels(*slot));
    wait();
    inlet.publish(*slot, {number_++});
    return true;
  }

  SourceInfo info_;
  Pictures pictures_;
  Stopwatch& stopwatch_;
  Retouch retouch_;
  Slot painted_ = 0;
  FrameNumber number_ = 0;
};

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

}  // namespace

void Stopwatch::drain(Pipeline& pipeline) {
  flat_out = false;
  while (pipeline.status().frames < first_paced) listen(pipeline);
}

void Stopwatch::pace(Pipeline& pipeline, double rate, Seconds length) {
  drain(pipeline);
  sent.resize(static_cast<std::size_t>(length.count() * rate));
  fps = rate;
}

std::unique_ptr<Source> make_ready_source(const FrameLayout& layout, Stopwatch& stopwatch,
                                          Retouch retouch) {
  return std::make_unique<ReadySource>(layout, stopwatch, std::move(retouch));
}

std::unique_ptr<Archive> make_pretend_disk() { return std::make_unique<PretendDisk>(); }

config::Amount large_ring(const FrameLayout& layout) {
  return {static_cast<double>(std::clamp<std::size_t>((1 << 30) / layout.bytes(), 64, 1 << 17))};
}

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

void warm_up(Pipeline& pipeline) {
  pipeline.start();
  while (pipeline.status().frames < pipeline.facts().ring_frames + pipeline.facts().learning_frames)
    listen(pipeline);
}

double paced_fps(double sustained) { return std::clamp(sustained / 2, 1.0, camera_fps); }

void await_end(Pipeline& pipeline) {
  while (pipeline.status().state != State::ended) {
    std::this_thread::sleep_for(100ms);
    listen(pipeline);
  }
}

}  // namespace camtrig::bench
