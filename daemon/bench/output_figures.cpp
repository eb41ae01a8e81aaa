#include "daemon/bench/output_figures.hpp"

#include <cstring>
#include <thread>

#include "daemon/bench/ready_source.hpp"
#include "daemon/wiring/harness.hpp"

namespace camtrig::bench {
namespace {

using namespace std::chrono_literals;
using Receipts = std::vector<std::pair<FrameNumber, Clock::time_point>>;

constexpr int frames_per_event = 10;

/// Goes on until it is told to stop and nothing more comes. It takes the kernel's time of arrival,
/// and looks only now and then, so that it does not compete with the pipeline for a core.
void receive_events(wiring::UdpReceiver& receiver, Receipts& receipts,
                    const std::stop_token& stop) {
  const auto utc_to_steady =
      Clock::now().time_since_epoch() - std::chrono::system_clock::now().time_since_epoch();
  while (true) {
    const bool is_last = stop.stop_requested();
    const auto arrival = receiver.receive(0ms);
    if (!arrival && is_last) return;
    if (!arrival) std::this_thread::sleep_for(100ms);
    wiring::Datagram datagram;
    if (!arrival || arrival->bytes.size() != sizeof datagram) continue;
    arrival->bytes.copy(reinterpret_cast<char*>(&datagram), sizeof datagram);
    if (datagram.kind == wiring::Datagram::Kind::event)
      receipts.emplace_back(datagram.frame, arrival->time.time_since_epoch() + utc_to_steady);
  }
}

}  // namespace

OutputFigures measure_output(CameraSettings camera, const FrameLayout& layout) {
  wiring::UdpReceiver receiver("0");
  camera.wiring = {.output = {.udp = receiver.address()}};
  camera.ring = large_ring(layout);
  camera.pre = camera.post = config::Amount{2};
  // The user's rules are the load. This one fires, at a pixel that the source lights.
  for (RuleSettings& rule : camera.rules) rule.action = Action::none;
  camera.rules.push_back({.name = "bench.lamp",
                          .kind = BrightnessSettings{.above = 200, .min_pixels = 1},
                          .region = Region{0, 0, 1, 1}});
  Stopwatch stopwatch;
  const auto light = [&](FrameNumber frame, std::byte* pixels) {
    const bool lit =
        frame >= stopwatch.first_paced && (frame - stopwatch.first_paced) % frames_per_event == 0;
    const std::uint16_t level = lit ? layout.full_scale() : 0;
    std::memcpy(pixels, &level, packed_bytes(layout.packing, 1));
  };

  wiring::Groups groups;
  wiring::Harness harness(camera, groups);
  std::unique_ptr<Source> source = make_ready_source(layout, stopwatch, light);
  PipelineOptions options{make_pretend_disk()};
  harness.connect(options, source->info());
  Pipeline pipeline(camera, std::move(source), std::move(options));
  Receipts receipts;
  std::jthread listener(
      [&](const std::stop_token& stop) { receive_events(receiver, receipts, stop); });

  warm_up(pipeline);
  stopwatch.pace(pipeline, paced_fps(sustained_fps(pipeline)), 4s);
  await_end(pipeline);
  listener.request_stop();
  listener.join();

  OutputFigures figures{pipeline.facts().backend, pipeline.facts().backend_description,
                        stopwatch.fps, pipeline.status().events};
  if (receipts.empty()) throw Error("no datagram came back: is the loopback interface up?");
  for (const auto& [frame, time] : receipts)
    figures.latencies.push_back(
        Seconds(time - stopwatch.sent.at(frame - stopwatch.first_paced)).count());
  return figures;
}

}  // namespace camtrig::bench
