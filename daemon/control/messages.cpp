#include "daemon/control/messages.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "daemon/control/call.hpp"
#include "daemon/rig/camera.hpp"

namespace camtrig::control {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// JSON has null for a score that is not finite.
double number_or_zero(const Json& json) { return json.is_number() ? json.get<double>() : 0; }

/// Item `index` of a repeated field, or with a negative one the value of a single field.
// NOLINTNEXTLINE(misc-no-recursion): messages nest only a few deep
Json field_json(const Message& in, const FieldDescriptor* field, int index) {
  using Reflection = google::protobuf::Reflection;
  const auto get = [&](auto single, auto repeated) -> decltype(auto) {
    const Reflection& reflection = *in.GetReflection();
    return index < 0 ? (reflection.*single)(in, field) : (reflection.*repeated)(in, field, index);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat);
    case FieldDescriptor::CPPTYPE_BOOL:
      return get(&Reflection::GetBool, &Reflection::GetRepeatedBool);
    case FieldDescriptor::CPPTYPE_STRING:
      return get(&Reflection::GetString, &Reflection::GetRepeatedString);
    case FieldDescriptor::CPPTYPE_ENUM:
      return boost::to_lower_copy(get(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name());
    default:
      return message_json(index < 0 ? in.GetReflection()->GetMessage(in, field)
                                    : in.GetReflection()->GetRepeatedMessage(in, field, index));
  }
}

}  // namespace

v1::Event event_message(const Event& event) {
  return event_message(event_json(event),
                       event.path.empty() ? "" : std::filesystem::absolute(event.path));
}

v1::Event event_message(const Json& sidecar, const std::string& path) {
  const auto text = [](const Json& json) { return valid_utf8(json.get<std::string>()); };
  v1::Event event;
  event.set_camera(text(sidecar.at("camera")));
  event.set_rule(text(sidecar.at("rule")));
  event.set_frame(sidecar.at("frame"));
  event.set_first(sidecar.at("first"));
  event.set_last(sidecar.at("last"));
  for (const Json& pair : sidecar.at("missing")) {
    v1::FrameRange& range = *event.add_missing();
    range.set_first(pair.at(0));
    range.set_last(pair.at(1));
  }
  event.set_complete(sidecar.at("complete"));
  event.set_end_reason(text(sidecar.at("end_reason")));
  event.set_path(valid_utf8(path));
  event.set_name(std::filesystem::path(event.path()).filename());
  event.set_time(text(sidecar.at("time")));
  for (const Json& given : sidecar.at("why")) {
    v1::Event::Cause& cause = *event.add_why();
    cause.set_camera(text(given.at("camera")));
    cause.set_rule(text(given.at("rule")));
    cause.set_reason(text(given.at("reason")));
    cause.set_score(number_or_zero(given.at("score")));
    cause.set_threshold(number_or_zero(given.at("threshold")));
    for (const Json& number : given.at("where")) cause.add_where(number);
  }
  if (sidecar.contains("unsaved")) event.set_unsaved(text(sidecar.at("unsaved")));
  return event;
}

v1::CameraStatus camera_message(const Camera& camera,
                                const std::map<std::string, std::string>& shared_alarms) {
  const Status status = camera.status();
  v1::CameraStatus message;
  message.set_name(camera.name());
  message.set_state(state_names.at(static_cast<int>(status.state)));
  message.set_frames(status.frames);
  message.set_lost(status.lost());
  for (std::size_t i = 0; i < loss_cause_names.size(); ++i)
    (*message.mutable_lost_by_cause())[loss_cause_names[i]] = status.lost_by_cause[i];
  message.set_events(status.events);
  message.set_unsaved_events(status.unsaved_events);
  std::map<std::string, std::string> alarms = camera.alarms();
  alarms.insert(shared_alarms.begin(), shared_alarms.end());
  for (const auto& [name, reason] : alarms) {
    message.add_alarms(name);
    (*message.mutable_alarm_reasons())[name] = valid_utf8(reason);
  }
  message.set_next_frame(status.next_frame);
  message.set_recording(status.open_events);
  message.set_saving(std::max(status.unfinished_events - status.open_events, 0));
  message.set_ring_use(status.held_share);
  if (camera.pipeline() == nullptr) return message;

  for (const ReadingsSummary::Series& series : camera.meters().newest().series)
    if (std::isfinite(series.last)) (*message.mutable_readings())[series.name] = series.last;
  const Pipeline::Facts& facts = camera.pipeline()->facts();
  message.set_width(facts.source.layout.width);
  message.set_height(facts.source.layout.height);
  message.set_bits(facts.source.layout.bits);
  message.set_fps(facts.source.fps);
  message.set_source(valid_utf8(facts.source.description));
  message.set_backend(status.gpu_fault.empty() ? facts.backend : "cpu");
  message.set_ring_frames(facts.ring_frames);
  message.set_settings_number(camera.pipeline()->policy()->settings_number);
  return message;
}

v1::Readings readings_message(const std::string& camera, const ReadingsSummary& summary) {
  v1::Readings readings;
  readings.set_camera(camera);
  readings.mutable_frames()->set_first(summary.frames.first);
  readings.mutable_frames()->set_last(summary.frames.last);
  readings.set_unix_seconds(summary.unix_seconds);
  for (const auto& [name, min, max, last] : summary.series) {
    v1::Readings::Series& series = *readings.add_series();
    series.set_name(name);
    if (!std::isnan(min)) series.set_min(min);
    if (!std::isnan(max)) series.set_max(max);
    if (!std::isnan(last)) series.set_last(last);
  }
  return readings;
}

// NOLINTNEXTLINE(misc-no-recursion): messages nest only a few deep
Json message_json(const Message& message) {
  if (const auto* range = dynamic_cast<const v1::FrameRange*>(&message))
    return Json::array({range->first(), range->last()});
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  Json object = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (!field->is_repeated()) {
      if (!field->has_presence() || reflection.HasField(message, field))
        object[field->name()] = field_json(message, field, -1);
      continue;
    }
    Json items = Json::array();
    for (int item = 0; item < reflection.FieldSize(message, field); ++item)
      items.push_back(field_json(message, field, item));
    // Protobuf keeps a map in no order.
    std::map<std::string, Json> sorted;
    if (field->is_map())
      for (const Json& pair : items) sorted[pair.at("key")] = pair.at("value");
    object[field->name()] = field->is_map() ? Json(sorted) : items;
  }
  return object;
}

}  // namespace camtrig::control
