#include "daemon/rig/rig.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace camtrig {
namespace {

/// Puts cameras that have been restarted back as they were.
void undo(std::vector<std::pair<Camera*, CameraSettings>>& done, const Idle& idle) {
  for (auto& [camera, settings] : done) {
    try {
      camera->carry_out(camera->plan(std::move(settings)), idle);
    } catch (const Error& error) {
      spdlog::error("{}: keeps the new settings, since the old now fail: {}", camera->name(),
                    error.what());
    }
  }
}

}  // namespace

Rig::Rig(const Settings& settings, CameraListener listener)
    : surroundings_{RecordingStore(settings.recording), settings.readings, std::move(listener)} {
  for (const CameraSettings& camera : settings.cameras)
    cameras_.emplace_back(camera, surroundings_);
  spdlog::info("recordings go to {}", std::filesystem::absolute(settings.recording.dir).native());
}

void Rig::start() {
  for (Camera& camera : cameras_) camera.start();
}

void Rig::tell(const News& news) {
  spdlog::log(news.is_warning ? spdlog::level::warn : spdlog::level::info, "{}", news.text);
  if (!news.event) return;
  const std::string& name = news.event->policy->camera;
  surroundings_.listener.on_notice(name, *news.event);
  for (Camera& camera : cameras_)
    if (camera.name() == name && news.event->path.empty())
      camera.raise_alarm("event_unsaved", news.text);
}

void Rig::tend() {
  for (const News& news : surroundings_.store.take_news()) tell(news);
  for (Camera& camera : cameras_) camera.tend();
}

Camera::Clock::duration Rig::pace() const {
  return std::ranges::min_element(cameras_, {}, &Camera::pace)->pace();
}

std::vector<Applied> Rig::change(const Settings& settings, const std::set<std::string>& cameras,
                                 const Idle& idle) {
  std::vector<std::pair<Camera*, Camera::Change>> plans;
  for (std::size_t i = 0; i < cameras_.size(); ++i)
    if (cameras.contains(cameras_[i].name()))
      plans.emplace_back(&cameras_[i], cameras_[i].plan(settings.cameras.at(i)));

  std::vector<Applied> applied;
  std::vector<std::pair<Camera*, CameraSettings>> done;
  try {
    // Restarts go first, since only they can fail.
    for (const bool restarts : {true, false}) {
      for (auto& [camera, change] : plans) {
        if (change.restarts != restarts) continue;
        CameraSettings old = camera->settings();
        applied.push_back(camera->carry_out(std::move(change), idle));
        done.emplace_back(camera, std::move(old));
      }
    }
  } catch (const Error&) {
    undo(done, idle);
    throw;
  }
  return applied;
}

void Rig::stop_beside_hang() {
  const auto hangs = [](const Camera& camera) { return camera.status().state == State::hung; };
  if (std::ranges::none_of(cameras_, hangs)) return;
  for (Camera& camera : cameras_)
    if (camera.is_open()) camera.stop();
}

void Rig::stop(const Idle& idle) {
  for (Camera& camera : cameras_) camera.stop();
  do idle();
  while (!std::ranges::all_of(cameras_, &Camera::is_at_rest));
  for (const Camera& camera : cameras_) {
    const Status status = camera.status();
    if (camera.pipeline() == nullptr && status.next_frame == 0) {
      spdlog::error("{}: the camera was never opened", camera.name());
      continue;
    }
    spdlog::info("{}: {} frames analysed, {} lost, {} events, {} unsaved", camera.name(),
                 status.frames, status.lost(), status.events, status.unsaved_events);
  }
}

bool Rig::has_ended() const { return std::ranges::all_of(cameras_, &Camera::has_ended); }

}  // namespace camtrig
