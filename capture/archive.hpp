#pragma once

#include <memory>
#include <span>

#include "capture/event.hpp"
#include "formats/cine_writer.hpp"

namespace camtrig {

/// Where recordings go. Used by the recorder's thread only; a failure is an Error.
class Archive {
 public:
  /// One recording being written.
  class Draft {
   public:
    virtual ~Draft() = default;
    /// The pixels are not needed after it returns.
    virtual void append(std::span<const FrameView> frames) = 0;
    /// Makes the recording final, and fills in the event's path and checksum.
    virtual void finish(Event& event) = 0;
  };

  virtual ~Archive() = default;
  virtual std::unique_ptr<Draft> begin(const Event& event) = 0;
};

}  // namespace camtrig
