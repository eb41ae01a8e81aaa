#pragma once

#include <memory>

#include "capture/aravis/device_settings.hpp"
#include "capture/source.hpp"

namespace camtrig::aravis {

/// A GigE Vision or USB3 Vision camera, which from then on reconnects by itself. Throws UsageError
/// at a setting that the camera refuses, and Error if it is absent or held by another program.
std::unique_ptr<Source> open_camera(Request request);

}  // namespace camtrig::aravis
