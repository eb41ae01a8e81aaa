#include "tests/aravis/station.hpp"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <thread>

namespace camtrig::test {

using namespace std::chrono_literals;

Station::Station() {
  enter_private_network();
  spdlog::default_logger()->sinks() = {std::make_shared<spdlog::sinks::ostream_sink_mt>(log_)};
}

Station::~Station() { spdlog::default_logger()->sinks().clear(); }

const FakeCamera& Station::plug_in(const FakeCamera::Painter& painter, const std::string& address) {
  unplug(address);
  return cameras_.try_emplace(address, painter, address).first->second;
}

void Station::start(const Words& settings) {
  Words all{"source=aravis:127.0.0.1", "sensor_region=[0,0,64,48]", "fps=100", "ring=1000",
            "features.ChunkModeActive=false"};
  all.insert(all.end(), settings.begin(), settings.end());
  start_with_only(all);
}

void Station::start_with_only(const Words& settings) {
  SettingsInput input{.assignments = settings, .backend = "cpu"};
  input.assignments.push_back("recording.dir=" + dir.path().string());
  events.clear();
  const auto keep_events = [this](const std::string& /*camera*/, const Notice& notice) {
    if (const auto* event = std::get_if<Event>(&notice)) events.push_back(*event);
  };
  rig_.emplace(load_settings(input), CameraListener{keep_events});
  rig_->start();
}

void Station::stop() {
  rig_->stop([this] {
    std::this_thread::sleep_for(1ms);
    rig_->tend();
  });
  rig_.reset();
}

void Station::await(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 1min;
  while (true) {
    if (rig_) rig_->tend();
    if (condition()) return;
    if (std::chrono::steady_clock::now() > deadline) throw Error("waited in vain:\n{}", log());
    std::this_thread::sleep_for(1ms);
  }
}

void Station::await_log(const std::string& text) {
  await([&] { return log().find(text) != std::string::npos; });
}

void Station::await_start(const FakeCamera& camera) {
  await([&] { return camera.read(FakeCamera::acquiring) == 1; });
}

void Station::play(const FakeCamera& camera, int frames) {
  constexpr int most_ahead = 8;
  await_start(camera);
  const std::int64_t before = status().frames + status().lost();
  for (int frame = 0; frame < frames; ++frame) {
    await_frames(before + frame - most_ahead);
    camera.trigger();
  }
}

void Station::await_frames(std::int64_t analysed_or_lost) {
  await([&] { return status().frames + status().lost() >= analysed_or_lost; });
}

}  // namespace camtrig::test
