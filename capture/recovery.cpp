#include "capture/recovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "capture/recording_part.hpp"
#include "capture/sidecar.hpp"
#include "formats/cine_check.hpp"
#include "formats/cine_header.hpp"

namespace camtrig {
namespace {

namespace fs = std::filesystem;

/// The sidecar as it stood at the trigger. A power cut may have taken it, and spared the name.
Json opening_of(const RecordingPart& part, bool has_frames) {
  if (auto opening = part.read_opening()) return std::move(*opening);
  const cine::Header header = has_frames ? cine::read_header(part.frames()) : cine::Header{};
  const Event event{.policy = std::make_shared<EventPolicy>(EventPolicy{.camera = part.camera()}),
                    .trigger = {part.trigger(), has_frames ? header.trigger_time
                                                           : std::chrono::system_clock::now()},
                    .causes = {{"unknown", "the record of it was lost"}},
                    .frames = {part.trigger(), part.trigger()}};
  return sidecar_json(event, header.layout, header.fps.value_or(0));
}

/// The event as it now stands.
Event recover(const RecordingPart& part) {
  const CineCheck found = mend_cine(part.frames(), part.trigger());
  const bool has_frames = !found.stored.empty();
  if (const auto path = has_frames ? part.finish_publishing(found.checksum) : std::nullopt)
    return event_of(read_sidecar(sidecar_path(*path)).value(), *path);

  Json sidecar = opening_of(part, has_frames);
  FrameRange frames{sidecar.at("first"), sidecar.at("last")};
  if (has_frames)
    frames = {std::min(frames.first, found.stored.front().first),
              std::max(frames.last, found.stored.back().last)};
  sidecar.update({{"first", frames.first},
                  {"last", frames.last},
                  {"missing", ranges_json(gaps_in(frames, found.stored))},
                  {"complete", false},
                  {"end_reason", end_reason_names.at(static_cast<int>(EndReason::interrupted))},
                  {"checksum", found.checksum}});
  Event event = event_of(sidecar, {});
  if (has_frames) {
    event.path = part.publish(std::move(sidecar));
  } else {
    event.unsaved_because = "that run ended before any frame of it was written";
    part.remove();
  }
  return event;
}

News news_of(Event event) {
  const std::string subject = fmt::format("{}: the event at frame {} of an earlier run",
                                          event.policy->camera, event.trigger.number);
  std::string text =
      event.path.empty()
          ? fmt::format("{} is lost: {}", subject, event.unsaved_because)
          : fmt::format("{} was recovered{} as {}", subject,
                        event.complete() ? "" : ", incomplete,", event.path.native());
  return {true, std::move(text), std::move(event)};
}

}  // namespace

std::string recover_recordings(Shelf& shelf) {
  std::string fault;
  std::error_code error;
  for (fs::directory_iterator file(shelf.dir(), error); !error && file != end(file);
       file.increment(error)) {
    try {
      if (const auto part = RecordingPart::claim(file->path())) shelf.tell(news_of(recover(*part)));
    } catch (const std::exception& failure) {
      // Another program may have published it meanwhile.
      if (std::error_code gone; fs::exists(file->path(), gone))
        fault = fmt::format("{} cannot be recovered, and stays as it is: {}", file->path().native(),
                            failure.what());
    }
  }
  return fault;
}

}  // namespace camtrig
