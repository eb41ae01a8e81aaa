#include "capture/aravis/device_settings.hpp"

#include "config/value_json.hpp"

namespace camtrig::aravis {
namespace {

config::Codec<std::string> feature_codec() {
  const auto text = config::text();
  return {"a number, text, true or false",
          [text](const config::Entry& entry) -> std::optional<std::string> {
            if (std::holds_alternative<std::monostate>(entry.value) ||
                std::holds_alternative<std::vector<config::Value>>(entry.value))
              return std::nullopt;
            return text.read(entry).value_or(config::to_text(entry.value));
          },
          text.write};
}

}  // namespace

void DeviceSettings::declare(const config::Section& section) {
  section.add("exposure_us", exposure_us, config::number(0.001, 1e9, "microseconds"),
              "A real camera's exposure time. Default: the camera's own.");
  section.add("gain", gain, config::number(0, 1e9),
              "A real camera's gain, in its own unit, usually dB. Default: the camera's own.");
  section.add("sensor_region", sensor_region, config::region(),
              "The part of the sensor that a real camera sends. Default: the camera's own.");
  section.add("ptp", ptp, config::flag(), "Whether to turn PTP on in a camera that has it.");
  section.add("pulse_output", pulse_output, config::text(),
              "A user output of the camera, such as UserOutput0, that is pulsed at each event.");
  section.add("silence", silence, config::length(),
              "How long a free-running camera may send nothing before it is reconnected. Default: "
              "1 s or 5 frames, whichever is longer.");
  section.add("packet_socket", packet_socket, config::flag(),
              "Whether to receive GigE frames through a packet socket, which loses fewer under "
              "load, adds about 5 ms and needs CAP_NET_RAW.");
  for (FeatureSetting& feature : features)
    section.under("features")
        .add(feature.key, feature.value, feature_codec(),
             "Any GenICam feature, set in the order written; `camtrig cameras CAMERA` lists them.");
}

}  // namespace camtrig::aravis
