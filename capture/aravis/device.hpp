#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "core/error.hpp"
#include "core/region.hpp"

namespace camtrig::aravis {

struct Feature {
  std::string name;
  config::Value value;  ///< None for a command, or if it cannot be read.
  std::string accepts;  ///< Empty if it cannot be written.
};

/// An open camera's controls, for one thread at a time. A call throws UsageError if the camera
/// refuses it, and Error, after some seconds, if the camera is gone. Closing can take as long.
class Device {
 public:
  struct Handle;

  /// `name` is an IP address, an id or a serial number, or empty for the only camera.
  explicit Device(const std::string& name);
  ~Device();

  /// False if another program holds it, or once it has been found gone. Does not block.
  bool in_control() const;
  bool is_gige() const;
  /// Of the route to a camera that was opened by address.
  std::optional<int> mtu() const;
  /// Maker, model and serial number.
  std::string description() const;

  bool has(const std::string& feature) const;
  /// None if the camera lacks it or it cannot be read.
  config::Value get(const std::string& feature) const;
  /// A command is run by "true".
  void set(const std::string& feature, const std::string& value);
  /// Of an enumeration; none if the camera lacks it.
  std::vector<std::string> choices(const std::string& feature) const;
  std::vector<Feature> features() const;

  // Makers name these differently. Each is none if the camera lacks it.
  std::optional<double> fps() const;  ///< As it is set.
  /// What the size, the exposure and the link leave of that, if the camera tells.
  std::optional<double> true_fps() const;
  std::optional<double> exposure_us() const;
  std::optional<double> gain() const;
  Region region() const;
  std::uint32_t pixel_format() const;
  std::size_t payload_bytes() const;

  /// Clamps the rate, and turns every trigger off.
  void set_fps(double fps);
  void set_exposure_us(double exposure);
  void set_gain(double gain);
  void set_region(const Region& region);

  // Unlike `set`, these do not ask whether the command is available: a camera may say so only once
  // TLParamsLocked is set, which Aravis never does.
  void start();
  void stop();

  const Handle& handle() const { return *handle_; }

 private:
  std::atomic<bool> in_control_ = true;  ///< Cleared by a thread that ends with the handle.
  std::unique_ptr<Handle> handle_;
};

/// Runs `step`, and is false if the camera refuses it.
template <class Step>
bool is_accepted(const Step& step) {
  try {
    step();
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace camtrig::aravis
