#pragma once

#include <array>
#include <cstdint>

#include "config/value.hpp"
#include "core/frame.hpp"

namespace camtrig {

enum class LossCause : std::uint8_t {
  source,      ///< It never arrived.
  ring_full,   ///< No slot was free, because analysis had fallen behind.
  analysis,    ///< It arrived, but the analyser had failed.
  incomplete,  ///< Only part of it arrived.
};

inline constexpr std::array loss_cause_names{"source", "ring_full", "analysis", "incomplete"};

/// A span in which frames were lost. One without `frames` is a time in which the camera was away.
struct Outage {
  FrameRange frames;
  LossCause cause{};
  UtcTime from;  ///< The frames on either side.
  UtcTime to;
  config::SharedValues device;  ///< If the camera has come back: its values now.
};

}  // namespace camtrig
