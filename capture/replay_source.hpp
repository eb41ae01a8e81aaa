#pragma once

#include <functional>
#include <memory>

#include "capture/source.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

/// Plays a file or a simulated scene: as fast as the pipeline takes it or, if live, at its rate.
class ReplaySource final : public Source {
 public:
  using Rewind = std::function<std::unique_ptr<FrameReader>()>;

  /// With `rewind`, which opens the clip again, it loops.
  ReplaySource(std::unique_ptr<FrameReader> reader, SourceInfo info, Rewind rewind = {});

  const SourceInfo& info() const override { return info_; }
  void run(Inlet& inlet) override;

 private:
  std::optional<FrameStamp> read(std::byte* pixels);

  std::unique_ptr<FrameReader> reader_;
  SourceInfo info_;
  Rewind rewind_;
  FrameNumber lap_start_ = 0;
  FrameNumber next_ = 0;
};

}  // namespace camtrig
