#include "daemon/cli/clip_run.hpp"

#include <algorithm>

#include "daemon/cli/progress_bar.hpp"
#include "daemon/signals.hpp"

namespace camtrig::cli {

ClipOutcome run_to_end(Pipeline& pipeline, bool show_progress) {
  ClipOutcome outcome;
  ProgressBar bar(pipeline.facts().source.frames, show_progress);
  bool interrupted = false;
  pipeline.start();
  for (bool ended = false; !ended;) {
    for (Notice& notice : pipeline.take_notices(std::chrono::milliseconds(100))) {
      if (auto* event = std::get_if<Event>(&notice)) outcome.events.push_back(std::move(*event));
      if (auto* alarm = std::get_if<Alarm>(&notice)) outcome.alarms.push_back(std::move(*alarm));
      const auto* change = std::get_if<StateChange>(&notice);
      if (change == nullptr || !is_final(change->state)) continue;
      ended = true;
      outcome.error = change->detail;
    }
    const Status status = pipeline.status();
    bar.show(status.frames, status.events, ended);
    // SIGHUP arrives even under nohup, since it is deferred.
    if (!ended && next_request() == Request::stop) {
      interrupted = true;
      pipeline.stop();
    }
  }
  if (interrupted)
    outcome.error = fmt::format("interrupted after {} frames", pipeline.status().frames);
  std::ranges::sort(outcome.events, {}, [](const Event& event) { return event.trigger.number; });
  return outcome;
}

}  // namespace camtrig::cli
