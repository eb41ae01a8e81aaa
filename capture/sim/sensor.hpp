#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "capture/sim/scene.hpp"

namespace camtrig::sim {

/// Turns light into grey levels. Keeps a reference to the scene.
class Sensor {
 public:
  explicit Sensor(const Scene& scene);

  /// Weakens the red and blue pixels of row `y`, if there is a mosaic.
  void filter_colours(std::span<float> row, int y) const;

  /// Adds noise and banding to row `y`, clips and rounds.
  void digitise(std::span<const float> row, FrameNumber frame, int y,
                std::span<std::uint16_t> levels);

  /// Lights the hot pixels that are on in this frame. `levels` holds all of it.
  void blink(std::span<std::uint16_t> levels, FrameNumber frame) const;

 private:
  struct HotPixel {
    std::size_t index;
    std::int64_t dwell;  ///< It decides anew every so many frames whether to be on.
  };

  const Scene& scene_;
  std::uint16_t full_scale_;
  std::vector<HotPixel> hot_pixels_;
  std::vector<float> normals_;  ///< One for each pixel of a row, then one for the row.
};

}  // namespace camtrig::sim
