#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "core/frame_layout.hpp"

namespace camtrig {

class Inlet;

struct SourceInfo {
  std::string description;
  FrameLayout layout;
  double fps = 0;
  std::optional<std::int64_t> frames;  ///< Expected, if the source has an end.
  /// Frames come at their own pace. If not, the source waits for the pipeline and loses none.
  bool live = true;
  config::SharedValues device;  ///< A real camera's true values, as read back from it.
  std::vector<std::string> caveats;
};

/// Where a camera's frames come from.
class Source {
 public:
  virtual ~Source() = default;

  virtual const SourceInfo& info() const = 0;

  /// Feeds the ring, on the capture thread, until its own end or `inlet.stop_wanted()`. An Error
  /// that it throws ends the stream and is reported; the frames so far are still judged and saved.
  virtual void run(Inlet& inlet) = 0;

  /// Pulses the camera's output line, if one is set up. Any thread may call it; it does not block.
  virtual void pulse_output() {}
};

}  // namespace camtrig
