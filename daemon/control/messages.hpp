#pragma once

#include "config/value_json.hpp"
#include "proto/control.pb.h"

// Between the daemon's own types, the protocol's messages and JSON.

namespace camtrig {
class Camera;
struct Event;
struct ReadingsSummary;
}  // namespace camtrig

namespace camtrig::control {

v1::Event event_message(const Event& event);
/// From a sidecar. Throws if it lacks a field.
v1::Event event_message(const Json& sidecar, const std::string& path);

/// `shared_alarms` are the daemon's own.
v1::CameraStatus camera_message(const Camera& camera,
                                const std::map<std::string, std::string>& shared_alarms);

v1::Readings readings_message(const std::string& camera, const ReadingsSummary& summary);

/// As --json prints it: numbers are numbers, an enumeration is a word in lower case, a range of
/// frames is a pair, and only a field that is optional is ever left out.
Json message_json(const google::protobuf::Message& message);

}  // namespace camtrig::control
