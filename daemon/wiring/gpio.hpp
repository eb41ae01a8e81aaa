#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "core/frame.hpp"

namespace camtrig::wiring {

/// Makes a line active or not, without a lock or an allocation. False if that failed.
using OutputLine = std::function<bool(bool active)>;
/// Waits for a line to turn active, and returns when it did. Throws Error if the line has gone.
using InputLine = std::function<std::optional<UtcTime>(std::chrono::milliseconds patience)>;

// A name is "CHIP:OFFSET", after "!" if the line is active low. The line is held as long as the
// function is. Both throw UsageError at a wrong name, and Error if the line cannot be had.

/// It starts inactive.
OutputLine open_output_line(const std::string& name);
InputLine open_input_line(const std::string& name);

/// Where lines come from; tests bring their own.
struct Gpio {
  std::function<OutputLine(const std::string&)> output = open_output_line;
  std::function<InputLine(const std::string&)> input = open_input_line;
};

}  // namespace camtrig::wiring
