#pragma once

#include <optional>
#include <string>

#include "pipeline/camera_settings.hpp"

namespace camtrig::doctor {

/// What one camera asks of the machine. Amounts are in bytes, and 0 if its frames are unknown.
struct Needs {
  enum class Link : std::uint8_t {
    none,     ///< A file or the simulator.
    network,  ///< GigE Vision, at `address`.
    either,   ///< GigE or USB3 Vision: the settings do not say.
  };

  std::string camera;
  Link link = Link::none;
  std::uint32_t address = 0;  ///< IPv4, in network order.
  BackendSettings::Choice backend = BackendSettings::Choice::automatic;
  double per_second = 0;
  double ring = 0;
  double event = 0;          ///< A recording of `pre` and `post`.
  double longest_event = 0;  ///< One that is extended to `max_length`.
  double backlog = 0;        ///< How much may wait in the ring to be saved.
};

/// A real camera is not opened: `layout` stands for its frames. Throws UsageError as `serve` would.
Needs needs_of(const CameraSettings& camera, const std::optional<FrameLayout>& layout);

}  // namespace camtrig::doctor
