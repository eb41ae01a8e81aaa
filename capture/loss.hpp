#pragma once

#include <array>
#include <cstdint>

#include "core/frame.hpp"

namespace camtrig {

enum class LossCause : std::uint8_t {
  source,     ///< It never arrived.
  ring_full,  ///< No slot was free, because analysis had fallen behind.
  analysis,   ///< It arrived, but the analyser had failed.
};

inline constexpr std::array loss_cause_names{"source", "ring_full", "analysis"};

/// A span in which frames were lost.
struct Outage {
  FrameRange frames;
  LossCause cause{};
  UtcTime from;  ///< The frames on either side.
  UtcTime to;
};

}  // namespace camtrig
