#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "capture/sim/backdrop.hpp"
#include "capture/sim/happenings.hpp"
#include "capture/sim/lighting.hpp"
#include "capture/sim/scene.hpp"
#include "capture/sim/sensor.hpp"
#include "formats/decode_ahead.hpp"
#include "formats/frame_reader.hpp"

namespace camtrig {

/// Renders a scene. A frame depends only on the scene and the frame's number. A copy shares the
/// backdrop, and may render on another thread.
class Renderer {
 public:
  explicit Renderer(Scene scene);

  const Scene& scene() const { return *scene_; }
  /// Any frame from 0 on. With compression, one out of order costs all those since its key frame.
  void render(FrameNumber frame, std::span<std::byte> pixels);

 private:
  void expose(FrameNumber frame);
  void decode(FrameNumber frame);

  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<const sim::Backdrop> backdrop_;
  sim::Lighting lighting_;
  sim::Sensor sensor_;

  std::vector<sim::Figure> figures_;
  std::vector<float> row_;
  std::vector<std::uint16_t> exposed_;
  std::vector<std::uint16_t> decoded_;  ///< Frame `decoded_frame_`, after compression.
  FrameNumber decoded_frame_ = -1;
};

/// A scene as a clip.
class Simulator : public FrameReader {
 public:
  /// Throws UsageError if the scene cannot be rendered.
  explicit Simulator(Scene scene);

  const ClipInfo& info() const override { return info_; }
  std::optional<FrameStamp> read(std::span<std::byte> pixels) override;

  /// Any frame, without moving `read`.
  void render(FrameNumber frame, std::span<std::byte> pixels) { renderer_.render(frame, pixels); }
  /// Before the first `read`: has all cores render for it, if the clip ends and is not compressed.
  void render_ahead();

 private:
  ClipInfo info_;
  Renderer renderer_;
  FrameNumber next_ = 0;
  std::optional<DecodeAhead> ahead_;
};

}  // namespace camtrig
