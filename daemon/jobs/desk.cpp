#include "daemon/jobs/desk.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "core/detached.hpp"
#include "daemon/jobs/messages.hpp"

namespace camtrig::jobs {
namespace {

constexpr std::size_t most_waiting = 1000;

// Jobs pause and go on at these shares of the slots that recordings may hold.
constexpr double pause_above = 0.5;
constexpr double resume_below = 0.25;

/// A rule may yet be added over the socket; a camera cannot.
void check_names(const ChainSettings& chain, const std::vector<CameraSettings>& cameras) {
  for (const std::string& name : chain.cameras)
    if (std::ranges::count(cameras, name, &CameraSettings::name) == 0)
      throw UsageError("jobs.chain.{}.cameras: there is no camera {:.200}", chain.name, name);
  for (const std::string& name : chain.rules) {
    const auto has_it = [&](const CameraSettings& camera) {
      return std::ranges::count(camera.rules, name, &RuleSettings::name) > 0;
    };
    if (name != manual_cause && std::ranges::none_of(cameras, has_it))
      spdlog::warn("jobs.chain.{}.rules: no camera has a rule {:.200}", chain.name, name);
  }
}

void log_change(const control::Call& call, const v1::Job& job) {
  const v1::JobRequest& request = call.request.job();
  if (request.has_submit())
    spdlog::info("{} submitted job {}: {} of {:?}", call.who(), job.id(), job.stage(), job.input());
  if (request.has_cancel()) spdlog::info("{} cancelled job {}", call.who(), job.id());
  if (request.has_retry()) spdlog::info("{} retried job {}", call.who(), job.id());
}

}  // namespace

Desk::Desk(const Settings& settings, const Rig& rig)
    : rig_(rig), queue_(std::make_shared<Plan>(setup_for(settings)), capture_needs()) {}

Desk::~Desk() { closing_ = true; }

void Desk::handle(const control::Call& call) {
  const v1::JobRequest& request = call.request.job();
  const bool asks_a_stage = request.has_submit() || request.has_stages() || request.has_preview();
  Worker& worker = asks_a_stage ? stages_ : disk_;
  if (worker.waiting() < most_waiting) return worker.post([this, call] { serve(call); });
  call.answer_with([](v1::Reply& /*reply*/) {
    throw control::Refusal(v1::Error::UNAVAILABLE, "too many job requests wait: try again later");
  });
}

void Desk::serve(const control::Call& call) {
  call.answer_with([&](v1::Reply& reply) {
    if (closing_) throw control::Refusal(v1::Error::UNAVAILABLE, "the daemon is stopping");
    *reply.mutable_job() = answer(queue_, call.request.job());
    log_change(call, reply.job().job());
  });
}

void Desk::note_event(const Event& event) {
  if (event.path.empty()) return;
  Recording recording{event.path, event.policy->camera};
  for (const Cause& cause : event.causes) recording.rules.push_back(cause.rule);
  disk_.post([this, recording] { queue_.run_chains(recording); });
}

void Desk::tend() { queue_.note(capture_needs()); }

std::shared_ptr<const Plan> Desk::plan(const Settings& settings, const Idle& idle) const {
  return await(detached([setup = setup_for(settings)] { return std::make_shared<Plan>(setup); }),
               idle);
}

Setup Desk::setup_for(const Settings& settings) const {
  for (const ChainSettings& chain : settings.jobs.chains) check_names(chain, settings.cameras);
  Setup setup{settings.jobs, rig_.store().dirs(), settings.state_dir(), program_};
  for (std::filesystem::path& dir : setup.recording_dirs) dir = absolute(dir);
  return setup;
}

CaptureNeeds Desk::capture_needs() {
  CaptureNeeds needs;
  for (const Camera& camera : rig_.cameras()) {
    if (camera.pipeline() == nullptr) continue;
    const Status status = camera.pipeline()->status();
    needs.card |= camera.pipeline()->facts().backend == "gpu" &&
                  status.state != camtrig::State::disarmed && !is_final(status.state);
    needs.respite |= status.unfinished_events > 0 &&
                     status.held_share > (recorder_is_behind_ ? resume_below : pause_above);
  }
  recorder_is_behind_ = needs.respite;
  return needs;
}

}  // namespace camtrig::jobs
