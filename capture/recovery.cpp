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

/// A power cut may spare the frames and not the note of why they were taken.
Json sidecar_from_name(const RecordingPart& part, FrameRange stored) {
  const cine::Header header = cine::read_header(part.frames());
  const Event event{.policy = std::make_shared<EventPolicy>(EventPolicy{.camera = part.camera()}),
                    .trigger = {part.trigger(), header.trigger_time},
                    .causes = {{"unknown", "the record of it was lost"}},
                    .frames = stored};
  return sidecar_json(event, header.layout, header.fps.value_or(0));
}

std::string recover(const RecordingPart& part) {
  const std::string event =
      fmt::format("{}: the event at frame {} of an earlier run", part.camera(), part.trigger());
  const CineCheck found = mend_cine(part.frames(), part.trigger());
  if (found.stored.empty()) {
    part.remove();
    return event + " is lost: none of its frames had been written";
  }
  if (const auto path = part.finish_publishing(found.checksum))
    return fmt::format("{} was recovered as {}", event, path->native());

  FrameRange frames{found.stored.front().first, found.stored.back().last};
  const std::optional<Json> opening = part.read_opening();
  Json sidecar = opening ? *opening : sidecar_from_name(part, frames);
  frames = {std::min(frames.first, sidecar.at("first").get<FrameNumber>()),
            std::max(frames.last, sidecar.at("last").get<FrameNumber>())};
  sidecar.update({{"first", frames.first},
                  {"last", frames.last},
                  {"missing", ranges_json(gaps_in(frames, found.stored))},
                  {"complete", false},
                  {"end_reason", end_reason_names.at(static_cast<int>(EndReason::interrupted))},
                  {"checksum", found.checksum}});
  return fmt::format("{} was cut off after frame {}, and was recovered as {}", event,
                     found.stored.back().last, part.publish(std::move(sidecar)).native());
}

}  // namespace

void recover_recordings(Shelf& shelf) {
  std::error_code error;
  for (fs::directory_iterator file(shelf.dir(), error); !error && file != end(file);
       file.increment(error)) {
    try {
      if (const auto part = RecordingPart::claim(file->path())) shelf.tell({true, recover(*part)});
    } catch (const std::exception& failure) {
      // Another program may have published it meanwhile.
      if (std::error_code gone; fs::exists(file->path(), gone))
        shelf.tell({true, fmt::format("{} stays as it is until the next start: {}",
                                      file->path().native(), failure.what())});
    }
  }
}

}  // namespace camtrig
