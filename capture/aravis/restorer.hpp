#pragma once

#include <functional>
#include <string>
#include <vector>

#include "capture/aravis/device.hpp"
#include "capture/aravis/device_settings.hpp"

namespace camtrig::aravis {

/// Leaves a camera as it was found. A camera keeps what is written to it, so a setting that has
/// been refused or taken away would else stay in force.
class Restorer {
 public:
  /// Before anything of `request` is written.
  Restorer(Device& device, const Request& request);
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  /// The camera must have stopped.
  ~Restorer();

  /// Just before it is written, since what it stands for may depend on a selector.
  void remember(const FeatureSetting& feature);

 private:
  using Step = std::function<void()>;

  Step writing_back(const std::string& feature) const;

  Device& device_;
  std::vector<Step> features_;
  std::vector<Step> others_;
};

}  // namespace camtrig::aravis
