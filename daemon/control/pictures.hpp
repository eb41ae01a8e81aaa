#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "daemon/control/call.hpp"
#include "daemon/rig/camera.hpp"

namespace camtrig::control {

/// A frame that has left the ring, so that no slot waits for what is made of it.
struct FrameCopy {
  std::string camera;
  FrameStamp stamp;
  FrameLayout layout;
  std::vector<std::byte> pixels;  ///< As long as a slot, if it is to be measured.
};

constexpr std::uint32_t usual_bins = 256;

// These two wait for the deciding thread, and so are for the session's painter.

/// The newest that is no later than `latest`, or null if the camera has none.
std::shared_ptr<const FrameCopy> copy_frame(
    Session& session, FrameNumber latest = std::numeric_limits<FrameNumber>::max());
/// Throws Unavailable if the camera has none.
std::shared_ptr<const FrameCopy> require_newest_frame(Session& session);

/// Throws UsageError if `part` lies outside the frame.
v1::Picture picture_message(const FrameCopy& frame, const v1::Snapshot& part);
v1::Histogram histogram_message(const FrameCopy& frame, Measure measure, const Mask& mask = {});

}  // namespace camtrig::control
