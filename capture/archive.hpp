#pragma once

#include <memory>
#include <span>

#include "capture/event.hpp"
#include "core/error.hpp"
#include "formats/cine_writer.hpp"

namespace camtrig {

/// A recording has no frame, so there is nothing to try again.
class NothingToSave : public Error {
 public:
  using Error::Error;
};

/// Where one camera's recordings go. Used by the recorder's thread, unless a member says otherwise.
/// A failure is an Error.
class Archive {
 public:
  /// One recording being written.
  class Draft {
   public:
    virtual ~Draft() = default;
    /// The pixels are not needed after it returns, unless the draft has to `resume`.
    virtual void append(std::span<const FrameView> frames) = 0;
    /// Returns once the disk has accepted every frame so far.
    virtual void flush() {}
    /// Makes the recording final, and fills in the event's path and checksum. It runs on a thread
    /// of its own, beside the calls to other drafts.
    virtual void finish(Event& event) = 0;
    /// After a failure: goes on from the first `kept` frames, which were flushed. The rest will be
    /// appended again.
    virtual void resume(std::int64_t /*kept*/) {}
  };

  virtual ~Archive() = default;
  virtual std::unique_ptr<Draft> begin(const Event& event) = 0;

  /// Whether a recording that fails is held and tried again, instead of given up.
  virtual bool retries() const { return false; }
  /// How long an event is under the present settings. Any thread; it does not wait.
  virtual void expect(std::int64_t /*frames*/) {}
};

}  // namespace camtrig
