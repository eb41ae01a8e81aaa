#pragma once

#include <chrono>
#include <cstdint>

namespace camtrig {

enum class Request : std::uint8_t { none, stop, reload };

/// Turns SIGINT, SIGTERM and SIGHUP into requests, so that nothing held is lost to them. Call it
/// before any thread starts, since threads inherit it.
void defer_signals();

Request next_request(std::chrono::milliseconds patience = {});

}  // namespace camtrig
