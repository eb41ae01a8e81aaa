// Frames lost by a bare Aravis receive loop and by the whole pipeline, at rising rates of the fake
// GigE camera, up to as fast as it can send.

#include <arv.h>

#include <thread>

#include "capture/aravis/stream.hpp"
#include "capture/cine_archive.hpp"
#include "daemon/settings/settings.hpp"
#include "pipeline/pipeline.hpp"
#include "tests/aravis/fake_camera.hpp"
#include "tests/support/files.hpp"

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr auto duration = 2s;
constexpr int packet_bytes = 8000;

struct Trial {
  int width;
  int height;
  int fps;
};

/// Stops the camera after a while, and lets what it has sent arrive.
void run_camera(const test::FakeCamera& camera) {
  while (camera.frames_sent() == 0) std::this_thread::sleep_for(1ms);
  std::this_thread::sleep_for(duration);
  camera.write(test::FakeCamera::acquiring, 0);
  std::this_thread::sleep_for(300ms);
}

/// Counts whole frames and gives each buffer straight back.
std::int64_t receive_bare(const test::FakeCamera& fake, const Trial& trial) {
  ArvCamera* camera = arv_camera_new("127.0.0.1", nullptr);
  arv_camera_set_region(camera, 0, 0, trial.width, trial.height, nullptr);
  arv_camera_set_frame_rate(camera, trial.fps, nullptr);
  arv_camera_gv_set_packet_size(camera, packet_bytes, nullptr);
  arv_camera_gv_set_stream_options(camera, ARV_GV_STREAM_OPTION_PACKET_SOCKET_DISABLED);
  ArvStream* stream = arv_camera_create_stream(camera, nullptr, nullptr, nullptr);
  g_object_set(stream, "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_FIXED, "socket-buffer-size",
               aravis::Stream::socket_buffer_bytes, nullptr);
  for (int i = 0; i < 128; ++i)
    arv_stream_push_buffer(stream, arv_buffer_new_allocate(trial.width * trial.height));
  std::int64_t whole = 0;
  {
    const std::jthread loop([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        ArvBuffer* buffer = arv_stream_timeout_pop_buffer(stream, 10'000);
        if (buffer == nullptr) continue;
        whole += arv_buffer_get_status(buffer) == ARV_BUFFER_STATUS_SUCCESS;
        arv_stream_push_buffer(stream, buffer);
      }
    });
    arv_camera_start_acquisition(camera, nullptr);
    run_camera(fake);
  }
  g_object_unref(stream);
  g_object_unref(camera);
  return whole;
}

/// Judges each frame by the default rule, on the CPU, and keeps the history.
std::int64_t receive_and_judge(const test::FakeCamera& fake, const Trial& trial) {
  const CameraSettings settings = load_camera_settings(
      {.assignments = {"source=aravis:127.0.0.1", "pre=100", "post=100", "silence=1000s",
                       fmt::format("fps={}", trial.fps),
                       fmt::format("sensor_region=[0,0,{},{}]", trial.width, trial.height),
                       fmt::format("features={{GevSCPSPacketSize={},ChunkModeActive=false}}",
                                   packet_bytes)},
       .backend = "cpu"});
  const test::TempDir dir;
  std::unique_ptr<Source> source = open_source(settings.source, true, "");
  PipelineOptions options{open_cine_archive(dir.path(), source->info().layout, trial.fps)};
  Pipeline pipeline(settings, std::move(source), std::move(options));
  pipeline.start();
  run_camera(fake);
  return pipeline.status().frames;
}

template <class Receive>
std::string measure(const Trial& trial, Receive receive) {
  const test::FakeCamera camera([](std::int64_t frame, auto pixels) {
    if (frame == 0) std::ranges::fill(pixels, 100);
  });
  const std::int64_t received = receive(camera, trial);
  return fmt::format("{} | {}", camera.frames_sent() / duration.count(),
                     camera.frames_sent() - received);
}

}  // namespace
}  // namespace camtrig

int main() {
  using namespace camtrig;
  fmt::print("| frames | asked fps | bare: sent fps | lost | camtrig: sent fps | lost |\n");
  for (const Trial& trial : {Trial{256, 256, 2000},
                             {256, 256, 5000},
                             {256, 256, 10'000},
                             {256, 256, 50'000},
                             {1920, 1080, 100},
                             {1920, 1080, 300},
                             {1920, 1080, 2000}}) {
    const std::string bare = measure(trial, receive_bare);
    fmt::print("| {}x{} | {} | {} | {} |\n", trial.width, trial.height, trial.fps, bare,
               measure(trial, receive_and_judge));
  }
}
