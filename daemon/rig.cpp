#include "daemon/rig.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace camtrig {

using namespace std::chrono_literals;

Rig::Rig(const Settings& settings, EventListener listener)
    : store_(settings.recording), readings_(settings.readings), listener_(std::move(listener)) {
  wiring::Groups groups;
  for (const CameraSettings& camera : settings.cameras) {
    warn_of_unused(camera);
    Camera& added = cameras_.emplace_back(Camera{camera.name});
    added.harness = std::make_unique<wiring::Harness>(camera, groups);
    if (readings_.log)
      added.readings = std::make_unique<ReadingsLog>(
          settings.recording.dir / (camera.name + "_readings.csv"), readings_);
    if (camera.source.camera()) {
      added.awaited.emplace(camera);
    } else {
      equip(added, camera, open_source(camera.source, true, camera.prefix()));
    }
  }
  spdlog::info("recordings go to {}", std::filesystem::absolute(settings.recording.dir).native());
}

void Rig::equip(Camera& camera, const CameraSettings& settings, std::unique_ptr<Source> source) {
  PipelineOptions options{store_.archive_for(source->info().layout, source->info().fps)};
  if (camera.readings)
    options.observer = [log = camera.readings.get()](const FrameReport& frame) { log->add(frame); };
  camera.harness->connect(options, source->info());
  camera.pipeline = std::make_unique<Pipeline>(settings, std::move(source), std::move(options));
  camera.log.emplace(camera.name, camera.pipeline->facts());
}

void Rig::start() {
  for (Camera& camera : cameras_)
    if (camera.pipeline) camera.pipeline->start();
}

void Rig::log_news() {
  for (const RecordingStore::News& news : store_.take_news())
    spdlog::log(news.is_warning ? spdlog::level::warn : spdlog::level::info, "{}", news.text);
}

void Rig::tend() {
  log_news();
  for (Camera& camera : cameras_) {
    const auto adopt = [&](const CameraSettings& settings, std::unique_ptr<Source> source) {
      equip(camera, settings, std::move(source));
      camera.pipeline->start();
    };
    if (camera.awaited && camera.awaited->poll(adopt)) camera.awaited.reset();
    if (camera.pipeline) tend(camera, 0ms);
  }
}

void Rig::tend(Camera& camera, std::chrono::milliseconds patience) {
  for (const Notice& notice : camera.pipeline->take_notices(patience)) {
    camera.harness->note(notice);
    camera.log->write(notice);
    if (const auto* event = std::get_if<Event>(&notice); event != nullptr && listener_)
      listener_(*event);
    const auto* change = std::get_if<StateChange>(&notice);
    if (change == nullptr || !is_final(change->state)) continue;
    camera.ended = true;
    if (const Status status = camera.pipeline->status(); status.judged_from < 0)
      spdlog::error("{}: the source ended after {} frames, before every rule could judge one",
                    camera.name, status.frames);
  }
  camera.log->flush(camera.ended);
  if (camera.readings) camera.readings->write_queued();
  if (!camera.change.valid() || camera.change.wait_for(0s) != std::future_status::ready) return;
  try {
    spdlog::info("{}: from frame {}, new settings", camera.name, camera.change.get());
  } catch (const Error& error) {
    spdlog::error("{}: the settings stay as they were: {}", camera.name, error.what());
  }
}

void Rig::change(const Settings& settings) {
  if (settings.recording != store_.settings() || settings.readings != readings_ ||
      !std::ranges::equal(settings.cameras, cameras_, {}, &CameraSettings::name, &Camera::name))
    throw UsageError("the list of cameras, recording.* and readings.* change only with a restart");
  std::vector<std::optional<Setup>> changes(cameras_.size());
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    cameras_[i].harness->check(settings.cameras[i]);

    if (cameras_[i].pipeline) changes[i] = cameras_[i].pipeline->prepare(settings.cameras[i]);
    if (cameras_[i].pipeline && !changes[i])
      throw UsageError("camera {}: that changes only with a restart", cameras_[i].name);
  }
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    if (cameras_[i].awaited) cameras_[i].awaited->settings = settings.cameras[i];
    if (changes[i]) cameras_[i].change = cameras_[i].pipeline->apply(std::move(*changes[i]));
  }
}

void Rig::stop() {
  for (Camera& camera : cameras_) camera.harness->note_stop();
  for (Camera& camera : cameras_)
    if (camera.pipeline) camera.pipeline->stop();
  for (Camera& camera : cameras_) {
    if (!camera.pipeline) {
      spdlog::error("{}: the camera was never opened", camera.name);
      continue;
    }
    while (!camera.ended) tend(camera, 100ms);
    const Status status = camera.pipeline->status();
    spdlog::info("{}: {} frames analysed, {} lost, {} events, {} unsaved", camera.name,
                 status.frames, status.lost(), status.events, status.unsaved_events);
  }
  log_news();
}

bool Rig::has_ended() const { return std::ranges::all_of(cameras_, &Camera::ended); }

std::vector<std::pair<std::string, Status>> Rig::statuses() const {
  std::vector<std::pair<std::string, Status>> all;
  all.reserve(cameras_.size());
  for (const Camera& camera : cameras_)
    all.emplace_back(camera.name,
                     camera.pipeline ? camera.pipeline->status() : Status{State::lost});
  return all;
}

}  // namespace camtrig
