#include "capture/aravis/restorer.hpp"

#include "config/value_json.hpp"

namespace camtrig::aravis {

Restorer::Restorer(Device& device, const Request& request) : device_(device) {
  const DeviceSettings& settings = request.settings;
  const auto remember_number = [this](bool is_set, auto get, auto set) {
    if (const std::optional<double> found = is_set ? (device_.*get)() : std::nullopt)
      others_.emplace_back([this, set, found] { (device_.*set)(*found); });
  };
  if (settings.sensor_region)
    others_.emplace_back([this, found = device.region()] { device_.set_region(found); });
  remember_number(settings.exposure_us.has_value(), &Device::exposure_us, &Device::set_exposure_us);
  remember_number(settings.gain.has_value(), &Device::gain, &Device::set_gain);
  remember_number(request.fps.has_value(), &Device::fps, &Device::set_fps);
  if (!request.fps) return;
  // Setting the rate turns its limit on, and triggers off.
  for (const char* limit : {"AcquisitionFrameRateEnable", "AcquisitionFrameRateEnabled"})
    others_.push_back(writing_back(limit));
  const Step select = [this] { device_.set("TriggerSelector", "FrameStart"); };
  is_accepted(select);
  others_.insert(others_.end(), {select, writing_back("TriggerMode")});
}

void Restorer::remember(const FeatureSetting& feature) {
  if (!feature.feature().ends_with("Selector"))
    return features_.push_back(writing_back(feature.feature()));
  features_.emplace_back([this, feature] { device_.set(feature.feature(), feature.value); });
}

Restorer::Step Restorer::writing_back(const std::string& feature) const {
  return [this, feature, found = device_.get(feature)] {
    if (std::holds_alternative<std::monostate>(found)) return;
    const auto* text = std::get_if<std::string>(&found);
    device_.set(feature, text != nullptr ? *text : config::to_text(found));
  };
}

Restorer::~Restorer() {
  try {
    // Twice, since a value may be refused until another is back.
    for (int round = 0; round < 2 && device_.in_control(); ++round) {
      if (!features_.empty()) is_accepted([this] { device_.set("TriggerSelector", "FrameStart"); });
      for (const Step& step : features_) is_accepted(step);
      for (const Step& step : others_) is_accepted(step);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a camera that is gone cannot be helped
  }
}

}  // namespace camtrig::aravis
