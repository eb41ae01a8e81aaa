#include "daemon/daemon.hpp"

#include <spdlog/spdlog.h>

#include "daemon/control/metrics.hpp"
#include "daemon/signals.hpp"

// Requests come from the network's thread through the inbox. This thread answers them, or passes
// what may wait for a disk to a worker. Between them it tends the cameras, and tells their news to
// the log, the journal, the hooks and the subscribers.

namespace camtrig {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_tendings = 25ms;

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
            }}),
      journal_(book.settings().state_dir()),
      watchkeeper_([this](const v1::JournalEntry& entry) { note(entry); }),
      tuner_(std::move(book), rig_, !options_.is_demo),
      service_(rig_, tuner_, journal_, [this] { return shared_alarms(); }),
      jobs_(settings(), rig_) {}

Daemon::~Daemon() { server_.stop(); }

void Daemon::run(const std::function<bool()>& is_done) {
  const Idle idle = [this] { turn(); };
  if (const auto since = journal_.last_alive()) watchkeeper_.note_downtime(*since);
  rig_.start();
  server_.start();
  ServiceManager::note_ready();
  while (!is_done()) {
    const Request request = next_request();
    if (request == Request::stop) break;
    if (request == Request::reload) reload(idle);
    if (!service_.change_settings(idle)) turn();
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
  inbox_.run_one(service_.takes().is_urgent() ? Clock::now() + 200us : next_tending_);
  if (Clock::now() >= next_tending_) tend();
  service_.takes().tend();
}

void Daemon::tend() {
  next_tending_ = Clock::now() + time_between_tendings;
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
  service_.subscriptions().tend(
      rig_, [this](const control::Call& call) { return service_.status_for(call); });
  service_manager_.tend(rig_);
  spdlog::default_logger()->flush();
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
