#pragma once

#include <cstdint>
#include <functional>
#include <thread>

namespace camtrig {

enum class Request : std::uint8_t { none, stop, reload };

/// Turns SIGINT, SIGTERM and SIGHUP into requests, so that nothing held is lost to them. Call it
/// before any thread starts, since threads inherit it.
void defer_signals();

/// Never waits.
Request next_request();

/// Calls `tell` with each request as it comes, on a thread that lasts as long as the result.
std::jthread relay_requests(std::function<void(Request)> tell);

}  // namespace camtrig
