#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "capture/cine_archive.hpp"
#include "daemon/camera_log.hpp"
#include "daemon/cli/clip_run.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "daemon/cli/readings_csv.hpp"
#include "daemon/signals.hpp"

namespace camtrig::cli {
namespace {

/// Why the list of events cannot be trusted to be the whole story; empty if it can.
std::string shortfall(const ClipOutcome& outcome, const Status& status,
                      const Pipeline::Facts& facts) {
  if (!outcome.error.empty()) return outcome.error;
  if (status.judged_from < 0)
    return fmt::format(
        "{} ended after {} frames, before the background was learnt from the first {}, so it was "
        "not judged: use a longer clip, a shorter `learn` (8 frames at least), or a brightness "
        "rule, which needs no background",
        facts.source.description, status.frames, facts.learning_frames);
  const auto unsaved = std::ranges::find_if(
      outcome.events, [](const Event& event) { return !event.unsaved_because.empty(); });
  if (unsaved == outcome.events.end()) return "";
  return fmt::format("{} of {} events could not be saved: {}", status.unsaved_events, status.events,
                     unsaved->unsaved_because);
}

void report(const Arguments& arguments, const std::vector<Event>& events, const Status& status,
            const Pipeline::Facts& facts, const std::string& error) {
  if (arguments.json) {
    Json json = {{"frames", status.frames}, {"lost", status.lost()}};
    json.update(shape_json(facts.source.layout, facts.source.fps));
    json.update({{"backend", facts.backend},
                 {"judged_from", status.judged_from < 0 ? Json() : Json(status.judged_from)},
                 {"events", events_json(events)}});
    if (!error.empty()) json["error"] = error;
    return print_json(json);
  }
  for (const Event& event : events) fmt::print("{}\n", describe(event));
  fmt::print("{} event{} in {} frames", events.size(), events.size() == 1 ? "" : "s",
             status.frames);
  if (status.judged_from >= 0) fmt::print(", judged from frame {}", status.judged_from);
  if (status.lost() > 0) fmt::print("; the clip lacks {} more", status.lost());
  fmt::print("{}\n", events.empty() || arguments.out ? "." : ". Add --out DIR to save them.");
}

}  // namespace

void scan(const Arguments& arguments) {
  CameraSettings camera = load_camera_settings(arguments.settings);
  if (std::ranges::none_of(camera.rules, &RuleSettings::enabled))
    throw UsageError("no rule is enabled, so nothing would be judged: set rule.{}.enabled = true",
                     camera.rules.front().name);
  if (std::error_code absent;
      arguments.csv && std::filesystem::equivalent(*arguments.csv, arguments.input, absent))
    throw UsageError("--csv {} would overwrite the input: name another file",
                     arguments.csv->native());
  camera.source.source = source_for_input(arguments.input);
  std::unique_ptr<Source> source = open_source(camera.source, false, camera.prefix());

  defer_signals();
  PipelineOptions options;
  std::optional<ReadingsCsv> csv;
  if (arguments.out)
    options.archive = open_cine_archive(*arguments.out, source->info().layout, source->info().fps);
  if (arguments.csv) options.observer = [&csv](const FrameReport& frame) { csv->add(frame); };
  Pipeline pipeline(camera, std::move(source), std::move(options));
  if (arguments.csv) csv.emplace(*arguments.csv);
  spdlog::info("scanning on the {}", pipeline.facts().backend_description);

  const ClipOutcome outcome = run_to_end(pipeline, true);
  const Status status = pipeline.status();
  const std::string error = shortfall(outcome, status, pipeline.facts());
  // An empty list would read as "nothing happened".
  if (status.judged_from >= 0 || !outcome.events.empty())
    report(arguments, outcome.events, status, pipeline.facts(), error);
  if (csv) csv->flush();
  if (!error.empty()) throw Error("{}", error);
}

}  // namespace camtrig::cli
