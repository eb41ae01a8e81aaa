#include "daemon/daemon.hpp"

#include <spdlog/spdlog.h>

#include "daemon/control/metrics.hpp"
#include "daemon/signals.hpp"

// Requests, signals and word of a camera's news come through the inbox. This thread answers a
// request, or passes it to a worker if it may have to wait. Between them it tends the cameras, and
// tells their news to the log, the journal, the hooks and the subscribers.

namespace camtrig {
namespace {

using namespace std::chrono_literals;

/// However much news there is.
constexpr auto least_time_between_tendings = 3ms;

}  // namespace

Daemon::Daemon(SettingsBook book, DaemonOptions options)
    : options_(std::move(options)),
      server_(book.settings().control, options_.is_demo,
              {[this](control::Call call) {
                 inbox_.post([this, call = std::move(call)] {
                   call.request.has_job() ? jobs_.handle(call) : service_.handle(call);
                 });
               },
               [this](std::function<void(std::string)> send) {
                 inbox_.post([this, send = std::move(send)] {
                   send(control::metrics_text(status(), rig_));
                 });
               }}),
      rig_(book.settings(),
           {[this](const std::string& camera, const Notice& notice) { note(camera, notice); },
            [this](const std::string& camera, const ReadingsSummary& readings) {
              service_.subscriptions().note_readings(camera, readings);
            },
            [this](const std::string& camera) { service_.takes().note_end(camera); },
            [this] { inbox_.post([] {}); }}),
      journal_(book.settings().state_dir()),
      watchkeeper_([this](const v1::JournalEntry& entry) { note(entry); }),
      tuner_(std::move(book), rig_, !options_.is_demo),
      service_(rig_, tuner_, journal_, [this] { return shared_alarms(); }),
      jobs_(settings(), rig_) {}

Daemon::~Daemon() { server_.stop(); }

void Daemon::run(const std::function<bool()>& is_done) {
  const Idle idle = [this] {
    if (stop_wanted_) rig_.stop_beside_hang();
    hurry();
    turn();
  };
  const std::jthread relay = relay_requests([this](Request request) {
    inbox_.post([this, request] {
      stop_wanted_ |= request == Request::stop;
      reload_wanted_ |= request == Request::reload;
    });
  });
  if (const auto since = journal_.last_alive()) watchkeeper_.note_downtime(*since);
  rig_.start();
  server_.start();
  ServiceManager::note_ready();
  while (!is_done() && !stop_wanted_) {
    if (std::exchange(reload_wanted_, false)) reload(idle);
    service_.change_settings(idle) ? hurry() : turn();
  }

  spdlog::info("stopping, once all that is held is saved");
  stopping_ = true;
  ServiceManager::note_stopping();
  service_.note_stop();
  rig_.stop(idle);
  tend();
  watchkeeper_.end_all();
}

void Daemon::turn() {
  const bool is_due = Clock::now() >= next_tending_;
  const bool did_task = inbox_.run_one(next_tending_);
  if (is_due || !did_task) return tend();
  // The task may have left something to tend.
  hurry();
}

void Daemon::hurry() {
  next_tending_ = std::min(next_tending_, last_tending_ + least_time_between_tendings);
}

void Daemon::tend() {
  last_tending_ = Clock::now();
  rig_.tend();
  if (!stopping_) {
    for (const Camera& camera : rig_.cameras())
      watchkeeper_.note_alarms(camera.name(), camera.alarms());
    watchkeeper_.note_alarms("", shared_alarms());
  }
  watchkeeper_.tend();
  journal_.tend();
  tuner_.tend();
  jobs_.tend();
  service_.tend();
  service_manager_.tend(rig_);
  spdlog::default_logger()->flush();
  next_tending_ = std::min(last_tending_ + rig_.pace(), service_.subscriptions().next_due());
}

void Daemon::reload(const Idle& idle) {
  ServiceManager::note_reloading();
  try {
    const SettingsBook fresh = options_.reread();
    const auto job_plan = jobs_.plan(fresh.settings(), idle);
    tuner_.reload(fresh, idle);
    jobs_.change(job_plan);
  } catch (const Error& error) {
    spdlog::error("the settings stay as they were: {}", error.what());
  }
  ServiceManager::note_ready();
}

void Daemon::note(const std::string& camera, const Notice& notice) {
  if (!stopping_ || !std::holds_alternative<StateChange>(notice)) watchkeeper_.note(camera, notice);
  const auto* event = std::get_if<Event>(&notice);
  if (event == nullptr) return;
  service_.note_event(*event);
  hooks_.note_event(settings().hooks, *event);
  jobs_.note_event(*event);
  options_.on_event(*event);
}

void Daemon::note(const v1::JournalEntry& entry) {
  journal_.add(entry);
  service_.subscriptions().note_entry(entry);
  if (entry.kind() == v1::JournalEntry::ALARM && !entry.has_until())
    hooks_.note_alarm(settings().hooks, entry.camera(), entry.name(), entry.reason());
}

std::map<std::string, std::string> Daemon::shared_alarms() const {
  std::map<std::string, std::string> alarms = rig_.store().alarms();
  for (const std::string& fault : {journal_.fault(), tuner_.fault()})
    if (!fault.empty()) alarms["state_unsaved"] = fault;
  return alarms;
}

}  // namespace camtrig
