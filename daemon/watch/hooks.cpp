#include "daemon/watch/hooks.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "capture/sidecar.hpp"
#include "formats/child_process.hpp"

namespace camtrig {
namespace {

constexpr std::size_t most_waiting = 10'000;

/// A program with a slash in its name is a path, and so is relative to the settings file.
config::Codec<std::vector<std::string>> command_codec() {
  auto codec =
      config::list(config::text(), R"(a program and its arguments, as ["notify", "--loud"])");
  codec.read = [read = codec.read](const config::Entry& entry) {
    auto words = read(entry);
    if (words && !words->empty() && words->front().find('/') != std::string::npos)
      words->front() = entry.base / words->front();
    return words;
  };
  return codec;
}

void run(const char* key, const std::vector<std::string>& command, std::chrono::milliseconds limit,
         const std::vector<std::string>& environment) {
  try {
    ChildProcess child(
        command, {.environment = environment, .output = STDERR_FILENO, .errors = STDERR_FILENO});
    if (!child.ends_within(limit)) {
      spdlog::error("{} was killed, since it ran past hooks.time_limit", key);
    } else if (!child.wait()) {
      spdlog::error("{} {}", key, child.ending());
    }
  } catch (const std::exception& error) {
    spdlog::error("{}: cannot run {}: {}", key, command.front(), error.what());
  }
}

}  // namespace

void HookSettings::declare(const config::Section& section) {
  section.add("on_event", on_event, command_codec(),
              "Runs, without a shell, when an event has been saved or has failed.");
  section.add("on_alarm", on_alarm, command_codec(), "Runs when an alarm is raised.");
  auto time = config::length();
  time.accepts = R"(a time such as "10s", up to an hour)";
  time.read = [read = time.read](const config::Entry& entry) {
    const auto given = read(entry);
    const bool fits = given && given->unit == config::Amount::Unit::seconds && given->count > 0 &&
                      given->count <= 3600;
    return fits ? given : std::nullopt;
  };
  section.add("time_limit", time_limit, time, "After this a command is killed.");
}

Hooks::~Hooks() { closing_since_ = Clock::now(); }

void Hooks::note_event(const HookSettings& settings, const Event& event) {
  if (settings.on_event.empty()) return;
  queue(events_, "hooks.on_event", settings.on_event, settings.time_limit,
        {"CAMTRIG_CAMERA=" + event.policy->camera, "CAMTRIG_RULE=" + event.causes.front().rule,
         "CAMTRIG_REASON=" + event.causes.front().reason,
         fmt::format("CAMTRIG_FRAME={}", event.trigger.number),
         fmt::format("CAMTRIG_TIME={}", utc_text(event.trigger.time)),
         fmt::format("CAMTRIG_COMPLETE={}", event.complete()),
         fmt::format("CAMTRIG_PATH={}",
                     event.path.empty() ? "" : std::filesystem::absolute(event.path).native())});
}

void Hooks::note_alarm(const HookSettings& settings, const std::string& camera,
                       const std::string& name, const std::string& reason) {
  if (settings.on_alarm.empty()) return;
  queue(alarms_, "hooks.on_alarm", settings.on_alarm, settings.time_limit,
        {"CAMTRIG_CAMERA=" + camera, "CAMTRIG_ALARM=" + name, "CAMTRIG_REASON=" + reason,
         fmt::format("CAMTRIG_TIME={}", utc_text(std::chrono::system_clock::now()))});
}

void Hooks::queue(Worker& worker, const char* key, const std::vector<std::string>& command,
                  const config::Amount& time_limit, std::vector<std::string> environment) {
  if (worker.waiting() >= most_waiting)
    return spdlog::error("{} is left out once, since {} runs of it are waiting", key, most_waiting);
  const auto limit =
      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(time_limit.count));
  worker.post([this, key, command, limit, environment = std::move(environment)] {
    if (Clock::now() - limit > closing_since_.load())
      return spdlog::error("{} is left out once, since the daemon is stopping", key);
    run(key, command, limit, environment);
  });
}

}  // namespace camtrig
