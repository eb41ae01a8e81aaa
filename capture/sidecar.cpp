#include "capture/sidecar.hpp"

#include <fmt/chrono.h>

#include <fstream>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "formats/cine_check.hpp"

namespace camtrig {
namespace {

constexpr const char* format_name = "camtrig recording";

bool is_sidecar(const Json& json) {
  return json.is_object() && json.value("format", Json()) == format_name;
}

/// The reverse of `utc_text`.
UtcTime time_of(const std::string& text) {
  std::tm fields{};
  std::int64_t nanoseconds = 0;
  std::istringstream(text) >> std::get_time(&fields, "%Y-%m-%dT%H:%M:%S.") >> nanoseconds;
  return UtcTime(std::chrono::seconds(timegm(&fields)) + std::chrono::nanoseconds(nanoseconds));
}

void compare(const Json& sidecar, const std::filesystem::path& recording,
             const FrameLayout& layout) {
  if (const int version = sidecar.at("version"); version > sidecar_version)
    throw Error("{} has format version {}, and this camtrig reads up to {}: upgrade it",
                sidecar_path(recording).native(), version, sidecar_version);
  const CineCheck found = check_cine(recording);
  const Json actual = {
      {"width", layout.width},
      {"height", layout.height},
      {"bits", layout.bits},
      {"missing", ranges_json(gaps_in({sidecar.at("first"), sidecar.at("last")}, found.stored))},
      {"checksum", found.checksum}};
  for (const auto& [key, value] : actual.items())
    if (sidecar.at(key) != value)
      throw Error(
          "{} does not match its sidecar, so one of them was changed or replaced: "
          "\"{}\" is {:.80} in the recording and {:.80} in the sidecar",
          recording.native(), key, json_text(value), json_text(sidecar.at(key)));
}

}  // namespace

Json ranges_json(const std::vector<FrameRange>& ranges) {
  Json list = Json::array();
  for (const FrameRange& range : ranges) list.push_back({range.first, range.last});
  return list;
}

std::vector<FrameRange> gaps_in(FrameRange whole, const std::vector<FrameRange>& present) {
  std::vector<FrameRange> gaps;
  FrameNumber next = whole.first;
  for (const FrameRange& range : present) {
    if (range.first != next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next != whole.last + 1) gaps.push_back({next, whole.last});
  return gaps;
}

std::string utc_text(UtcTime time) {
  const auto second = std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:09}Z", fmt::gmtime(second.time_since_epoch().count()),
                     (time - second).count());
}

Json event_json(const Event& event) {
  Json causes = Json::array();
  for (const Cause& cause : event.causes)
    causes.push_back(
        {{"camera", cause.camera.empty() ? event.policy->camera : cause.camera},
         {"rule", cause.rule},
         {"reason", cause.reason},
         {"score", cause.score},
         {"threshold", cause.threshold},
         {"where", cause.where.empty() ? Json()
                                       : Json{cause.where.x, cause.where.y, cause.where.width,
                                              cause.where.height}}});
  Json json = {{"camera", event.policy->camera},
               {"rule", event.causes.front().rule},
               {"frame", event.trigger.number},
               {"first", event.frames.first},
               {"last", event.frames.last},
               {"missing", ranges_json(event.missing)},
               {"complete", event.complete()},
               {"end_reason", end_reason_names.at(static_cast<int>(event.end_reason))},
               {"path", event.path.empty() ? Json() : Json(event.path.string())},
               {"time", utc_text(event.trigger.time)},
               {"why", causes}};
  if (const auto& shared = event.happening)
    json["group"] = {{"name", shared->group},
                     {"id", shared->camera + "@" + utc_text(shared->instant)},
                     {"time", utc_text(shared->instant)}};
  if (!event.unsaved_because.empty()) json["unsaved"] = event.unsaved_because;
  return json;
}

Event event_of(const Json& sidecar, const std::filesystem::path& recording) {
  Event event{.policy = std::make_shared<EventPolicy>(EventPolicy{.camera = sidecar.at("camera")}),
              .trigger = {sidecar.at("frame"), time_of(sidecar.at("time"))},
              .frames = {sidecar.at("first"), sidecar.at("last")},
              .end_reason = EndReason::interrupted,
              .path = recording,
              .checksum = sidecar.at("checksum")};
  for (const Json& why : sidecar.at("why")) {
    const auto number = [&](const char* key) {
      return why.at(key).is_number() ? why.at(key).get<double>() : 0;
    };
    const Json& where = why.at("where");
    event.causes.push_back(
        {why.at("rule"), why.at("reason"), number("score"), number("threshold"),
         where.is_null() ? Region{} : Region{where.at(0), where.at(1), where.at(2), where.at(3)},
         why.at("camera")});
  }
  if (event.causes.empty()) throw Error("its sidecar names no cause");
  for (const Json& gap : sidecar.at("missing")) event.missing.push_back({gap.at(0), gap.at(1)});
  for (std::size_t i = 0; i < end_reason_names.size(); ++i)
    if (sidecar.at("end_reason") == end_reason_names[i])
      event.end_reason = static_cast<EndReason>(i);
  return event;
}

Json sidecar_json(const Event& event, const FrameLayout& layout, double fps) {
  Json json = {{"format", format_name}, {"version", sidecar_version}};
  json.update(event_json(event));
  json.update({{"width", layout.width},
               {"height", layout.height},
               {"bits", layout.bits},
               {"fps", fps},
               {"checksum", event.checksum},
               {"settings_number", event.policy->settings_number},
               {"settings", config::as_json(event.policy->settings)}});
  if (event.device)
    json.update({{"clock", time_source_names.at(static_cast<int>(event.trigger.clock))},
                 {"camera_time_ns", event.trigger.camera_time.count()},
                 {"device", config::as_json(*event.device)}});
  return json;
}

std::optional<Json> read_sidecar(const std::filesystem::path& path) {
  // A stream buffer throws at a read error, and copying it to another stream catches that.
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  Json json = Json::parse(text.str(), nullptr, false);
  return is_sidecar(json) ? std::optional(std::move(json)) : std::nullopt;
}

std::filesystem::path sidecar_path(const std::filesystem::path& recording) {
  return std::filesystem::path(recording).replace_extension(".json");
}

std::optional<Json> check_recording(const std::filesystem::path& recording,
                                    const FrameLayout& layout) {
  const std::filesystem::path path = sidecar_path(recording);
  if (!std::filesystem::exists(path)) return std::nullopt;
  try {
    std::ifstream file(path);
    if (!file) throw Error("cannot open {}: {}", path.native(), errno_text());
    Json sidecar = Json::parse(file);
    if (!is_sidecar(sidecar)) return std::nullopt;
    compare(sidecar, recording, layout);
    return sidecar;
  } catch (const Json::exception& error) {
    throw Error("the sidecar {} is damaged, though the recording may be whole: {}", path.native(),
                error.what());
  }
}

}  // namespace camtrig
