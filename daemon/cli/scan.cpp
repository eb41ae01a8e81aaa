#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "capture/recording_store.hpp"
#include "daemon/cli/clip_run.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/cli/rule_summary.hpp"
#include "daemon/cli/scan_tables.hpp"
#include "daemon/rig/camera_log.hpp"
#include "daemon/signals.hpp"

namespace camtrig::cli {
namespace {

/// Why the list of events cannot be trusted to be the whole story; empty if it can.
std::string shortfall(const ClipOutcome& outcome, const Status& status,
                      const Pipeline::Facts& facts) {
  if (!outcome.error.empty()) return outcome.error;
  if (status.judged_from < 0)
    return fmt::format(
        "{} ended after {}, before the background was learnt from the first {}, so it was "
        "not judged: use a longer clip, a shorter `learn` (8 frames at least), or only rules that "
        "need no background (--set rule.motion.enabled=false leaves monitors running)",
        facts.source.description, counted(status.frames, "frame"), facts.learning_frames);
  const auto unsaved = std::ranges::find_if(
      outcome.events, [](const Event& event) { return !event.unsaved_because.empty(); });
  if (unsaved == outcome.events.end()) return "";
  return fmt::format("{} of {} events could not be saved: {}", status.unsaved_events, status.events,
                     unsaved->unsaved_because);
}

Json alarms_json(const std::vector<Alarm>& alarms) {
  Json list = Json::array();
  for (const Alarm& alarm : alarms)
    list.push_back({{"rule", alarm.rule},
                    {"frame", alarm.frame},
                    {"raised", alarm.raised},
                    {"reason", alarm.reason}});
  return list;
}

void report(const Arguments& arguments, const ClipOutcome& outcome, const RuleSummary& summary,
            const Status& status, const Pipeline::Facts& facts, const std::string& error) {
  const std::vector<Event>& events = outcome.events;
  if (arguments.json) {
    Json json = {{"frames", status.frames}, {"lost", status.lost()}};
    json.update(shape_json(facts.source.layout, facts.source.fps));
    json.update({{"backend", status.gpu_fault.empty() ? facts.backend : "cpu"},
                 {"judged_from", status.judged_from < 0 ? Json() : Json(status.judged_from)},
                 {"events", events_json(events)},
                 {"alarms", alarms_json(outcome.alarms)},
                 {"rules", summary.json()},
                 {"notes", facts.caveats}});
    if (!error.empty()) json["error"] = error;
    print_json(json);
    return;
  }
  std::FILE* out = ScanTables::use_standard_output(arguments) ? stderr : stdout;
  for (const Event& event : events) fmt::print(out, "{}\n", describe(event));
  for (const Alarm& alarm : outcome.alarms) fmt::print(out, "{}\n", describe(alarm));
  if (!error.empty()) return;
  fmt::print(out, "{} in {}", counted(std::ssize(events), "event"),
             counted(status.frames, "frame"));
  fmt::print(out, ", judged from frame {}", status.judged_from);
  if (status.lost() > 0) fmt::print(out, "; the clip lacks {} more", status.lost());
  fmt::print(out, "{}\n", events.empty() || arguments.out ? "." : ". Add --out DIR to save them.");
  fmt::print(out, "{}", summary.text());
}

}  // namespace

void scan(const Arguments& arguments) {
  const CameraSettings camera = load_clip_settings(arguments.settings, arguments.input);
  if (std::ranges::none_of(camera.rules, &RuleSettings::enabled))
    throw UsageError("no rule is enabled, so nothing would be judged: set rule.{}.enabled = true",
                     camera.rules.front().name);
  ScanTables::check(arguments, camera);
  std::unique_ptr<Source> source = open_source(camera.source, false, camera.prefix());

  defer_signals();
  std::optional<RecordingStore> store;
  PipelineOptions options;
  std::optional<ScanTables> tables;
  RuleSummary summary;
  if (arguments.out) {
    store.emplace(RecordingSettings{.dir = *arguments.out, .retry = false});
    options.archive = store->archive_for(source->info().layout, source->info().fps);
  }
  options.observer = [&](const FrameReport& frame) {
    summary.add(frame);
    tables->add(frame);
  };
  Pipeline pipeline(camera, std::move(source), std::move(options));
  tables.emplace(arguments);
  for (const std::string& caveat : pipeline.facts().caveats) spdlog::warn("{}", caveat);
  spdlog::info("scanning on the {}", pipeline.facts().backend_description);

  const ClipOutcome outcome = run_to_end(pipeline, true);
  if (store) {
    for (const News& news : store->take_news()) spdlog::warn("{}", news.text);
    if (const auto alarms = store->alarms(); alarms.contains("recovery_failed"))
      spdlog::warn("{}", alarms.at("recovery_failed"));
  }
  const Status status = pipeline.status();
  if (!status.gpu_fault.empty()) spdlog::warn("{}", status.alarms().at("gpu_failed"));
  const std::string error = shortfall(outcome, status, pipeline.facts());
  // An empty list would read as "nothing happened".
  if (error.empty() || !outcome.events.empty())
    report(arguments, outcome, summary, status, pipeline.facts(), error);
  if (!error.empty()) throw Error("{}", error);
  tables->flush();
}

}  // namespace camtrig::cli
