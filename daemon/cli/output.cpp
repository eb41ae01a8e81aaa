#include "daemon/cli/output.hpp"

#include <nlohmann/json.hpp>

#include "capture/sidecar.hpp"
#include "core/error.hpp"

namespace camtrig::cli {

void print_json(const Json& json) { fmt::print("{}\n", json_text(json)); }

void flush_output() {
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output: {}", errno_text());
}

Json events_json(std::span<const Event> events) {
  Json list = Json::array();
  for (const Event& event : events) list.push_back(event_json(event));
  return list;
}

Json shape_json(const FrameLayout& layout, std::optional<double> fps) {
  return {{"width", layout.width},
          {"height", layout.height},
          {"bits", layout.bits},
          {"fps", fps ? Json(*fps) : Json()}};
}

}  // namespace camtrig::cli
