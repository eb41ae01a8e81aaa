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
        "{} ended after {}, before the background was learnt from the first {}, so it was "
        "not judged: use a longer clip, a shorter `learn` (8 frames at least), or a brightness "
        "rule, which needs no background",
        facts.source.description, counted(status.frames, "frame"), facts.learning_frames);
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
    print_json(json);
    return;
  }
  std::FILE* out = arguments.csv == ReadingsCsv::standard_output ? stderr : stdout;
  for (const Event& event : events) fmt::print(out, "{}\n", describe(event));
  if (!error.empty()) return;
  fmt::print(out, "{} in {}", counted(std::ssize(events), "event"),
             counted(status.frames, "frame"));
  fmt::print(out, ", judged from frame {}", status.judged_from);
  if (status.lost() > 0) fmt::print(out, "; the clip lacks {} more", status.lost());
  fmt::print(out, "{}\n", events.empty() || arguments.out ? "." : ". Add --out DIR to save them.");
}

}  // namespace

void scan(const Arguments& arguments) {
  const CameraSettings camera = load_clip_settings(arguments.settings, arguments.input);
  if (std::ranges::none_of(camera.rules, &RuleSettings::enabled))
    throw UsageError("no rule is enabled, so nothing would be judged: set rule.{}.enabled = true",
                     camera.rules.front().name);
  if (std::error_code absent;
      arguments.csv &&
      std::filesystem::equivalent(*arguments.csv, camera.source.file().value_or(""), absent))
    throw UsageError("--csv {} would overwrite the input: name another file",
                     arguments.csv->native());
  if (arguments.json && arguments.csv == ReadingsCsv::standard_output)
    throw UsageError("--json and --csv cannot share standard output: give --csv a file");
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
  if (error.empty() || !outcome.events.empty())
    report(arguments, outcome.events, status, pipeline.facts(), error);
  if (!error.empty()) throw Error("{}", error);
  if (csv) csv->flush();
}

}  // namespace camtrig::cli
