#include <boost/algorithm/string/case_conv.hpp>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "core/page_buffer.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"
#include "formats/cine_check.hpp"
#include "formats/cine_reader.hpp"
#include "formats/mosaic.hpp"

namespace camtrig::cli {
namespace {

/// Goes through to the last frame, since only that shows how many there are and that they are
/// whole.
Json survey(FrameReader& reader) {
  const ClipInfo& clip = reader.info();
  const PageBuffer pixels(clip.layout.bytes());
  std::int64_t frames = 0;
  FrameStamp first;
  FrameStamp last{.number = -1};
  while (const auto stamp = reader.read(pixels.bytes())) {
    if (frames++ == 0) first = *stamp;
    last = *stamp;
    if (frames == 1) frames += reader.skip_towards(INT64_MAX);
  }

  Json json = {{"format", clip.format}, {"frames", frames}};
  json.update(shape_json(clip.layout, clip.fps));
  if (clip.layout.mosaic != Mosaic::none)
    json["mosaic"] = boost::to_upper_copy(std::string(name_of(clip.layout.mosaic)));
  if (clip.fps)
    json["seconds"] =
        static_cast<double>(std::max(last.number + 1, frames + clip.missing)) / *clip.fps;
  if (clip.has_times)
    json.update({{"first_time", utc_text(first.time)}, {"last_time", utc_text(last.time)}});
  if (first.exposure.count() > 0)
    json["exposure_us"] = static_cast<double>(first.exposure.count()) / 1e3;
  return json;
}

/// Verifies a recording's frames, against its sidecar if it has one.
Json verify(const CineReader& reader, const std::filesystem::path& path) {
  const std::optional<Json> sidecar = check_recording(path, reader.info().layout);
  if (!sidecar) {
    if (reader.is_ours()) check_cine(path);
    return {{"sidecar", "none"}};
  }
  Json json = {{"sidecar", "matches"}};
  for (const char* key : {"camera", "rule", "frame", "time", "first", "last", "missing", "complete",
                          "end_reason", "checksum"})
    json[key] = sidecar->value(key, Json());
  if (sidecar->contains("clock")) json["clock"] = sidecar->at("clock");
  return json;
}

void print_line(const std::string& key, const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
  fmt::print("{:<12} {}\n", key, value.is_null() ? "not stated" : text);
}

}  // namespace

void info(const Arguments& arguments) {
  const SourceSettings source{.source = source_for_input(arguments.input)};
  const std::unique_ptr<FrameReader> reader = open_clip(source, false);
  Json json = survey(*reader);
  if (const auto* cine = dynamic_cast<const CineReader*>(reader.get()))
    json.update(verify(*cine, source.file().value()));
  if (arguments.json) {
    print_json(json);
    return;
  }
  for (const auto& [key, value] : json.items()) print_line(key, value);
}

}  // namespace camtrig::cli
