#include <nlohmann/json.hpp>

#include "capture/aravis/device.hpp"
#include "capture/aravis/discovery.hpp"
#include "daemon/cli/commands.hpp"
#include "daemon/cli/output.hpp"

namespace camtrig::cli {
namespace {

Json inspect(const std::string& name) {
  const aravis::Device device(name);
  Json features = Json::object();
  for (const auto& [feature, value, accepts] : device.features())
    features[feature] = {{"value", config::as_json(value)},
                         {"accepts", accepts.empty() ? Json() : Json(accepts)}};
  return {{"source", "aravis:" + name},
          {"description", device.description()},
          {"held", !device.in_control()},
          {"features", features}};
}

/// One that cannot be opened is still listed, with the reason.
Json inspect(const aravis::Listing& listing) {
  Json camera = {{"source", "aravis:" + listing.id},
                 {"serial", listing.serial},
                 {"protocol", listing.protocol},
                 {"address", listing.address}};
  try {
    camera.update(inspect(listing.id));
  } catch (const Error& error) {
    camera["error"] = error.what();
  }
  return camera;
}

void print_summary(const Json& camera) {
  fmt::print("source = {}\n", json_text(camera.at("source")));
  for (const char* key : {"description", "protocol", "address", "error"})
    if (camera.contains(key)) fmt::print("  {}\n", camera.at(key).get<std::string>());
  if (camera.value("held", false)) fmt::print("  held by another program\n");
}

void print_features(const Json& features) {
  for (const auto& [name, feature] : features.items()) {
    const Json& value = feature.at("value");
    const Json& accepts = feature.at("accepts");
    fmt::print("  {:<32} {:<20} {}\n", name, value.is_null() ? "" : json_text(value),
               accepts.is_null() ? "read only" : accepts.get<std::string>());
  }
}

}  // namespace

void cameras(const Arguments& arguments) {
  const std::string& name = arguments.input;
  Json found = Json::array();
  if (name.empty()) {
    for (const aravis::Listing& listing : aravis::discover()) found.push_back(inspect(listing));
  } else {
    found.push_back(inspect(SourceSettings{.source = name}.camera().value_or(name)));
  }
  if (arguments.json) return print_json({{"cameras", found}});

  for (const Json& camera : found) print_summary(camera);
  if (found.empty()) {
    fmt::print(
        "No camera was found. Check its power and cable; a GigE camera needs an address in "
        "the subnet of its port, and a firewall that lets UDP in there. `camtrig doctor` finds "
        "one on USB that this user may not open.\n");
  } else if (name.empty()) {
    fmt::print("\n`camtrig cameras SOURCE` lists a camera's features.\n");
  } else {
    print_features(found.front().at("features"));
  }
}

}  // namespace camtrig::cli
