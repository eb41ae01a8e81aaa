#pragma once

#include <cstdint>

namespace camtrig {

enum class Request : std::uint8_t { none, stop, reload };

/// Turns SIGINT, SIGTERM and SIGHUP into requests, so that nothing held is lost to them. Call it
/// before any thread starts, since threads inherit it.
void defer_signals();

/// Never waits.
Request next_request();

}  // namespace camtrig
