#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/schema.hpp"

namespace camtrig::aravis {

/// A GenICam feature as the user gave it. The camera decides what the text means.
struct FeatureSetting {
  std::string key;
  std::string value;

  /// A key may go on after a hyphen, so that one feature can be set twice.
  std::string feature() const { return key.substr(0, key.find('-')); }
  bool operator==(const FeatureSetting&) const = default;
};

/// The settings that only a real camera has.
struct DeviceSettings {
  std::optional<double> exposure_us;
  std::optional<double> gain;
  std::optional<Region> sensor_region;
  bool ptp = true;
  std::optional<std::string> pulse_output;
  std::optional<config::Amount> silence;
  bool packet_socket = false;
  std::vector<FeatureSetting> features;  ///< In order. Their keys must be there before `declare`.

  void declare(const config::Section& section);
  bool operator==(const DeviceSettings&) const = default;
};

/// Which camera to open, and how to set it up.
struct Request {
  std::string name;  ///< An address, an id or a serial number. Empty for the only camera.
  std::optional<double> fps;
  DeviceSettings settings;
  std::string prefix;  ///< Of the settings' keys, for messages.
};

}  // namespace camtrig::aravis
