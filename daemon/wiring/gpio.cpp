#include "daemon/wiring/gpio.hpp"

#include <gpiod.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <memory>

#include "core/error.hpp"

namespace camtrig::wiring {
namespace {

/// The pointer keeps the line's chip open.
std::shared_ptr<gpiod_line> request(std::string_view name, int request_type) {
  const bool active_low = name.starts_with('!');
  name.remove_prefix(active_low ? 1 : 0);
  const std::size_t colon = name.rfind(':');
  unsigned offset = 0;
  const auto read = std::from_chars(name.begin() + (colon + 1), name.end(), offset);
  if (colon == std::string_view::npos || read.ec != std::errc{} || read.ptr != name.end())
    throw UsageError("expected CHIP:OFFSET, such as gpiochip0:17; `gpioinfo` lists the lines");

  const auto path = std::filesystem::path("/dev") / name.substr(0, colon);
  gpiod_chip* opened = gpiod_chip_open(path.c_str());
  if (opened == nullptr)
    throw Error("cannot open the GPIO chip {}: {}; `gpiodetect` lists those that you may use",
                path.native(), errno_text());
  const std::shared_ptr<gpiod_chip> chip(opened, gpiod_chip_close);
  gpiod_line* line = gpiod_chip_get_line(opened, offset);
  const gpiod_line_request_config config{"camtrig", request_type,
                                         active_low ? GPIOD_LINE_REQUEST_FLAG_ACTIVE_LOW : 0};
  if (line == nullptr || gpiod_line_request(line, &config, 0) != 0)
    throw Error("cannot take line {} of {}: {}; `gpioinfo` lists the free ones", offset,
                path.native(), errno_text());
  return {chip, line};
}

/// Since Linux 5.7, edges are stamped by the monotonic clock.
UtcTime utc_of(const timespec& stamp) {
  const auto edge = std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec);
  const auto age = std::chrono::steady_clock::now().time_since_epoch() - edge;
  return std::chrono::system_clock::now() - age;
}

}  // namespace

OutputLine open_output_line(const std::string& name) {
  return [line = request(name, GPIOD_LINE_REQUEST_DIRECTION_OUTPUT)](bool active) {
    return gpiod_line_set_value(line.get(), active ? 1 : 0) == 0;
  };
}

InputLine open_input_line(const std::string& name) {
  return [line = request(name, GPIOD_LINE_REQUEST_EVENT_RISING_EDGE)](
             std::chrono::milliseconds patience) -> std::optional<UtcTime> {
    const timespec timeout{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
    const int waiting = gpiod_line_event_wait(line.get(), &timeout);
    if (waiting == 0 || (waiting < 0 && errno == EINTR)) return std::nullopt;
    gpiod_line_event edge{};
    if (waiting < 0 || gpiod_line_event_read(line.get(), &edge) != 0)
      throw Error("cannot read the line: {}", errno_text());
    return utc_of(edge.ts);
  };
}

}  // namespace camtrig::wiring
