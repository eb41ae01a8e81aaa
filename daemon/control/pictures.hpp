#pragma once

#include <memory>
#include <string>
#include <vector>

#include "daemon/camera.hpp"
#include "proto/control.pb.h"

namespace camtrig::control {

/// A frame that has left the ring, so that no slot waits for what is made of it.
struct FrameCopy {
  std::string camera;
  FrameStamp stamp;
  FrameLayout layout;
  std::vector<std::byte> pixels;  ///< As long as a slot.
};

/// Null if the camera has none. Main thread.
std::shared_ptr<const FrameCopy> copy_newest_frame(const Camera& camera);

/// `max_side` is as in Snapshot.
v1::Picture picture_message(const FrameCopy& frame, std::uint32_t max_side);
v1::Histogram histogram_message(const FrameCopy& frame);

}  // namespace camtrig::control
