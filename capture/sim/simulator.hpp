#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "capture/sim/backdrop.hpp"
#include "capture/sim/happenings.hpp"
#include "capture/sim/lighting.hpp"
#include "capture/sim/scene.hpp"
#include "capture/sim/sensor.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

/// Renders a scene. A frame depends only on the scene and the frame's number.
class Simulator : public FrameReader {
 public:
  /// Throws UsageError if the scene cannot be rendered.
  explicit Simulator(Scene scene);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  const ClipInfo& info() const override { return info_; }
  std::optional<FrameStamp> read(std::span<std::byte> pixels) override;

  /// Renders any frame from 0 on, without moving `read`. With compression, a frame out of order
  /// costs all those since its key frame.
  void render(FrameNumber frame, std::span<std::byte> pixels);
  FrameStamp stamp_of(FrameNumber frame) const;

 private:
  void expose(FrameNumber frame);
  void decode(FrameNumber frame);

  Scene scene_;
  ClipInfo info_;
  sim::Backdrop backdrop_;
  sim::Lighting lighting_;
  sim::Sensor sensor_;
  FrameNumber next_ = 0;

  std::vector<sim::Figure> figures_;
  std::vector<float> row_;
  std::vector<std::uint16_t> exposed_;
  std::vector<std::uint16_t> decoded_;  ///< Frame `decoded_frame_`, after compression.
  FrameNumber decoded_frame_ = -1;
};

}  // namespace camtrig
